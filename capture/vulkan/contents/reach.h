/* Finds the buffers, images and descriptor sets that a captured submission uses, and how, and has their contents
 * recorded. By default a command reads all of each resource that it names, and writes those that the rules mark. */
#pragma once

#include "capture/vulkan/commands/recording.h"

/* `submission` differs from one submission to the next. */
void reach_recording(LayerRecording *recording, uint64_t submission);
/* Reaches every buffer whose address the program has asked for, since any shader may use it. */
void reach_addressed(LayerDevice *device);
