/* Reads a few kinds of command from a command buffer, outside a capture too. Unlike recording_visit(), it leaves the
 * packed ones packed. */
#pragma once

#include "capture/vulkan/commands/recording.h"

/* The command is the canonical one, and `args` is its NAME_args. */
typedef bool ScanFilter(uint32_t command);
typedef void ScanVisitor(uint32_t command, const void *args, void *user);

/* Visits the commands that the filter wants, or with null all, with those of secondary buffers in place. Needs the
 * lock. */
void scan_commands(const LayerRecording *recording, ScanFilter *wants, ScanVisitor *visitor, void *user);
