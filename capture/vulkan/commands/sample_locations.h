/* Follows the sample locations with which each depth image was last drawn. A transition that names others makes its
 * depths undefined, so the layer's own must name these. It costs nothing on a device with no image that is made for
 * them.
 */
#pragma once

#include "capture/vulkan/commands/recording.h"

/* The command buffer is submitted. */
void sample_locations_follow(const LayerRecording *recording);
