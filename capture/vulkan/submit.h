/* What a captured submission needs. All need objects_lock(). */
#pragma once

#include "capture/vulkan/recording.h"

/* reach.c: gives the replay the contents and descriptors that the commands can use. */
void reach_recording(Recording *recording, uint64_t submission);
/* Buffers that a shader can reach by their addresses. */
void reach_addressed(Device *device);

/* queries.c: takes note of a command that is about to be recorded. Returns true if it has recorded others in its place.
 */
bool queries_intercept(Device *device, uint32_t command, void *payload, uint64_t command_buffer);
