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
    LayerObject *holder;    /* its memory, or the buffer if that had none; with a reference */
    VkBuffer storage;       /* of its newest handle */
    History history;
    bool may_be_forgotten;       /* an earlier handle may have built it (placement.h) */
    uint64_t written_by;         /* the number of the last run or copy */
    struct LayerStructure *next; /* with the same address */
    StructureInFrame in_frame;
} LayerStructure;

/* For placement.h, which says how many handles a structure has. While it has none, its object's handle is 0. */
void structure_init(LayerStructure *structure, LayerResource *storage, VkAccelerationStructureTypeKHR type);
void structure_set_storage(LayerStructure *structure, const LayerResource *storage, VkAccelerationStructureKHR handle);
void structure_finish(LayerStructure *structure);

/* The structure that a step's handle meant when it was recorded, if the program still has it. */
LayerStructure *structure_of_step(const StructureStep *step, VkAccelerationStructureKHR handle);
/* Of the live structures with this address that were made by that time, the one that was written last; or null. */
LayerStructure *structure_at_address(const LayerDevice *device, VkDeviceAddress address, uint64_t time);
/* The same, with those that have lost their handles but not their memory, in which rays still find what was there. */
LayerStructure *structure_of_instance(const LayerDevice *device, VkDeviceAddress address, uint64_t time);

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

Handler structure_get_address;
/* Says that no serialized structure is compatible, so that the program builds its structures instead. */
Handler structure_refuse_serialized;
