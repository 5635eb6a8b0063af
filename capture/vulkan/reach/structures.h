/* Has the set-up build the acceleration structures that a captured submission reads, and reaches the geometry of its
 * own builds. Their instances are known only once they have run, and so are the structures that those name. */
#pragma once

#include "capture/vulkan/commands/recording.h"
#include "capture/vulkan/structures/structure.h"

/* Where a visit of a primary command buffer stands among its steps. It begins with `next` at 0. */
typedef struct StructureWalk {
    const LayerRecording *recording;
    size_t next;
    bool has_written_instances; /* a shader has written those of a build; the caller clears it */
} StructureWalk;

/* `when` is USE_AHEAD or 0. Returns whether it has dealt with every buffer and address that the command names. */
bool structures_follow(StructureWalk *walk, const RecordingEntry *entry, unsigned when);
/* A command or a shader reads the structure, which may be null. */
void structures_reach(LayerStructure *structure);
/* The structure with this address, as the target of a pointer; or null. */
LayerResource *structures_at_address(const LayerDevice *device, VkDeviceAddress address);
/* A shader has the address of such a structure. */
void structures_reach_address(LayerResource *target);
/* The device has finished all that was submitted, or never will. */
void structures_note_idle(const LayerDevice *device);
void structures_end_frame(void);
