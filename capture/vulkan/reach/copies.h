/* Reaches the ranges of buffers that a command's own arguments give: those of copies, fills and updates, and the words
 * that a command reads a condition or a count from. */
#pragma once

#include "capture/vulkan/commands/recording.h"

/* `when` is USE_AHEAD or 0. Returns whether it has dealt with every buffer that the command names. */
bool copies_follow(LayerDevice *device, const RecordingEntry *entry, unsigned when);
