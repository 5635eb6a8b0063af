/* The sets that a submission's vkCmdSetDescriptorBufferOffsetsEXT calls bind in a replay, on their way from the walk
 * that finds them to the transcripts. A command buffer may run twice in a submission and find other descriptors, so
 * both count the commands as they go by. All need objects_lock(). */
#pragma once

#include "capture/vulkan/commands/recording.h"
#include "common/wire/spool.h"

/* The walk comes to the next command that can be replayed. */
void offsets_count_command(void);
/* That command binds this many sets. Gives room for their ids, which may be filled in later, or null. */
uint64_t *offsets_name_sets(uint32_t count);
/* A replay is to bind one set just before that command. The layout and the set are ids. */
void offsets_bind_again(VkPipelineBindPoint point, uint64_t layout, uint32_t number, uint64_t set);

/* A transcript comes to the next such command, and this records what goes before it. */
void offsets_record(CallTag tag, uint64_t command_buffer);
/* Between one submission's transcripts and the next walk. */
void offsets_forget(void);
