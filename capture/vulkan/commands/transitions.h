/* Follows image layouts. Each command buffer keeps a short list of the transitions that it makes, so that a submission
 * need not read its commands. */
#pragma once

#include "capture/vulkan/commands/recording.h"
#include "capture/vulkan/objects/image.h"

Recorder transitions_note_barriers, transitions_note_pass;
/* Visits each image whose layout the commands change. */
void transitions_visit(const LayerRecording *recording, void (*visitor)(LayerImage *image));
/* The commands have been submitted. */
void transitions_apply(const LayerRecording *recording);
