/* Finds the images, descriptor sets and ranges of buffers that a captured submission uses, and how, and has their
 * contents recorded. By default a command reads all of each resource that it names, and from each address to the end of
 * its buffer, and writes those that the rules mark. */
#pragma once

#include "capture/vulkan/commands/recording.h"

/* After contents_next_submission(), which gave the number. */
void reach_submission(LayerDevice *device, uint64_t number, size_t count, LayerRecording *const *recordings);
/* The same for what the host has since written for work that is waiting, which may go on now. */
void reach_awaited(LayerDevice *device);
/* The device has finished all that was submitted. */
void reach_note_idle(LayerDevice *device);
/* The frame ends, though some of the device's work may not have. Before contents_end_frame(). */
void reach_end_device(LayerDevice *device);
/* After contents_end_frame() for each device. */
void reach_end_frame(void);
