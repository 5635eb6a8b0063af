/* Follows what the device does with descriptors' bytes in a captured frame, for two purposes.
 *
 * A draw must be given the descriptors that it will find. So what a submission copies, fills or updates is foreseen,
 * if any of it goes to a descriptor buffer. What a shader writes cannot be.
 *
 * A project must hold none of those bytes, though it keeps the commands that move them. So recorded data is noted, for
 * the serializer to make zeros of, if it is copied to or from a descriptor buffer and no command reads it otherwise. So
 * are the descriptors among the inputs of a shader that writes to such a buffer. Neither counts as a result.
 *
 * Ranges count from the start of a usable buffer. */
#pragma once

#include "capture/vulkan/objects/resource.h"

/* Comes before a submission is reached. */
void moves_begin_submission(LayerDevice *device);
/* In a look ahead: a command writes to the target, from the source if that is not null. Either may be null. */
void moves_expect(const LayerResource *target, LayerResource *source);
/* These three follow the command's reach of its ranges. The first two follow reach/pointers.h too. */
void moves_note_copy(LayerResource *target, Range range, LayerResource *source, VkDeviceSize source_offset);
void moves_note_update(LayerResource *target, Range range);
void moves_note_fill(LayerResource *target, Range range, uint32_t word);
void moves_end_command(void);

/* Whether buffers_read() gives what a command at this point of the submission will find. */
bool moves_are_known(const LayerResource *buffer, Range range);
/* A command reads descriptors here. If they `are_late`, the layer is to read them after the submission has run, and
 * warns if a later command of it can change them. */
void moves_watch(LayerResource *buffer, Range range, bool are_late);
/* Grows whenever a command writes to what is watched. */
uint64_t moves_generation(void);

/* Records the notes. */
void moves_end_frame(void);
