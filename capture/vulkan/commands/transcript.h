/* Writes a command buffer's commands to the spool, under an id that no other transcript has.
 *
 * The transcript that a project shows is made at each submission. A program may crash before that, most often inside a
 * vkCmd call. So during a captured frame each command of a primary buffer is also written at once, as a draft
 * (common/wire/spool.h), which the submission withdraws. */
#pragma once

#include "capture/vulkan/commands/recording.h"

/* For a queue of this family. Returns the id, which is the objects' next tick. Needs objects_lock(). */
uint64_t transcript_record(LayerRecording *recording, uint32_t family);

/* The position (objects/frame.h) that the transcripts of this submission will give a command's data. Both need the
 * lock, and the second comes between one submission's transcripts and the next's. */
uint64_t transcript_number_data(const RecordingEntry *entry, size_t size);
void transcript_forget_data(void);

/* Drafts the commands that have not been yet, and then the end if the buffer has ended. Takes the lock. */
void transcript_draft(LayerRecording *recording);

/* For vkEndCommandBuffer, which ends the draft too. */
Handler transcript_end_buffer;
