/* A lost device. The frame in which it is lost ends there, and is kept. Whichever call meets the loss, the layer's or
 * the program's, tells dispatch_note_result(); these then report it, once. */
#pragma once

#include "capture/core/backend.h"
#include "capture/vulkan/base/dispatch.h"

/* As a capture ends, under objects_lock(): records the loss, if there has been one. */
void loss_record(LayerDevice *device);
/* With no lock held: ends the capture, or else tells the user which frame to capture. */
void loss_report(const Backend *backend, LayerDevice *device);
