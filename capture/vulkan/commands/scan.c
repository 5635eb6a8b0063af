#include "capture/vulkan/commands/scan.h"

#include "capture/vulkan/base/payload.h"

static void visit_entry(const LayerRecording *recording, RecordingEntry *entry, ScanFilter *wants, ScanVisitor *visitor,
                        void *user)
{
    uint64_t expanded[(COMMAND(entry->command)->arguments.size + 7) / 8];
    const void *args = entry->packed ? (void *)expanded : entry + 1;
    if (entry->packed)
        packed_expand(entry, recording->handle, memset(expanded, 0, sizeof expanded));
    else
        payload_link(COMMAND(entry->command), entry + 1, NULL, NULL);
    if (entry->command != CMD_vkCmdExecuteCommands) {
        visitor(dispatch_canonical(entry->command), args, user);
        return;
    }
    const vkCmdExecuteCommands_args *execute = args;
    for (uint32_t i = 0; i < execute->commandBufferCount; i++)
        scan_commands(recording_find(execute->pCommandBuffers[i]), wants, visitor, user);
}

void scan_commands(const LayerRecording *recording, ScanFilter *wants, ScanVisitor *visitor, void *user)
{
    for (size_t at = 0; recording && !recording->entries.failed && at < recording->entries.size;) {
        RecordingEntry *entry = (RecordingEntry *)(recording->entries.bytes + at);
        at += sizeof *entry + entry->size;
        bool has_args = entry->size || entry->packed;
        if (has_args &&
            (entry->command == CMD_vkCmdExecuteCommands || !wants || wants(dispatch_canonical(entry->command))))
            visit_entry(recording, entry, wants, visitor, user);
    }
}
