/* Finds the events that submitted work is waiting for the host to set. Each command buffer keeps a short list of what
 * it does with events, so that a submission need not read its commands. */
#pragma once

#include "capture/vulkan/commands/recording.h"

Recorder events_note_wait, events_note_set;
/* The commands have been submitted. */
void events_note_submission(const LayerRecording *recording);
