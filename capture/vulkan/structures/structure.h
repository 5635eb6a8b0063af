/* Acceleration structures. What one holds is a device's own bytes, so the layer never reads it: it follows the history
 * (history.h) of each, which a replay repeats in storage of its own. */
#pragma once

#include "capture/vulkan/objects/resource.h"
#include "capture/vulkan/structures/history.h"

/* What the frame being captured has done with a structure. Zero between captures. */
typedef struct StructureInFrame {
    bool is_listed;
    bool is_changed;      /* `first` has its history */
    History first;        /* as the frame found it */
    uint64_t replaced_by; /* the number of the frame's first run or copy that left nothing of that */
    bool is_replaced;     /* the same, for the commands that are being reached and have yet to run */
    bool is_described;    /* the set-up builds it */
    bool is_pointed_to;   /* an instance or a shader has its address, so any submission may use it */
} StructureInFrame;

typedef struct LayerStructure {
    LayerResource resource; /* with an address but no memory, so that data can point to it (reach/claims.h) */
    VkBuffer storage;
    History history;
    uint64_t written_by;         /* the number of the last run or copy */
    struct LayerStructure *next; /* with the same address */
    StructureInFrame in_frame;
} LayerStructure;

/* The structure that a step's handle meant when it was recorded, if the program still has it. */
LayerStructure *structure_of_step(const StructureStep *step, VkAccelerationStructureKHR handle);
/* Of the live structures with this address that were made by that time, the one that was written last; or null. */
LayerStructure *structure_at_address(const LayerDevice *device, VkDeviceAddress address, uint64_t time);

/* The step runs next on its device. A history_save_overwritten() must follow. */
void structure_apply(StructureStep *step);

/* The rest is for a capture. */
/* To be called before `in_frame` is changed. */
void structure_list(LayerStructure *structure);
History structure_first_history(const LayerStructure *structure);
/* The next of the frame's runs with instances on this device, with a reference, or null. Each is given once. */
StructureRun *structure_take_run(const LayerDevice *device);
/* Says that a replay needs this buffer only if the frame has another use for it. It may be null. */
void structure_note_own_buffer(const LayerResource *buffer);
void structure_end_frame(void);

Handler structure_create, structure_destroy, structure_get_address;
/* Says that no serialized structure is compatible, so that the program builds its structures instead. */
Handler structure_refuse_serialized;
