/* Generated commands, with nothing left of how the program preprocessed them.
 *
 * Preprocessed commands are the device's own bytes. They may be from an earlier frame, and were made with the state of
 * a command buffer that need never be submitted. Vulkan requires that the stream and that state are the same at the
 * execution, so a replay has the execution do the preprocessing, in a buffer of the harness's. */
#pragma once

#include "serializer/capture.h"

/* Comes after addresses_relocate(), which says which buffers are pointed to. */
void generated_drop_preprocessing(Capture *capture);
