/* Follows what a submission's commands bind of descriptor buffers, and says which set each draw finds at each number.
 *
 * A look ahead learns which bindings are used between one vkCmdSetDescriptorBufferOffsetsEXT and the next. The first
 * draw after it then decides the set that a replay binds there. If a later draw finds other descriptors, a replay binds
 * again just before it (commands/offsets.h).
 *
 * `point` is an index into bind_points, and `number` is below 64. */
#pragma once

#include "capture/vulkan/commands/recording.h"
#include "capture/vulkan/descriptors/placed.h"

/* For each command, before anything else follows it. `when` is USE_AHEAD or 0. Returns whether the command is one of
 * VK_EXT_descriptor_buffer's. */
bool slots_follow(const LayerRecording *recording, const RecordingEntry *entry, unsigned when);
/* A bit for each number whose set lies in a descriptor buffer. */
uint64_t slots_in_buffers(size_t point);
/* A set is bound or pushed there in another way. */
void slots_forget(size_t point, uint32_t number);

#define SLOTS_ALL_BINDINGS UINT32_MAX

/* In a look ahead: a shader reads a binding as one of these types (catalog.h). */
void slots_expect(size_t point, uint32_t number, uint32_t binding, uint32_t types);
/* A draw, dispatch or trace uses the set. Returns whether `use` may differ from what it was for the last one. */
bool slots_use(size_t point, uint32_t number, PlacedUse *use);
void slots_end_submission(void);
