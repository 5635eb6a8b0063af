/* What Vulkan's events read. The driver cannot be asked, so bindings and state come from the calls, and the bytes of
 * buffers from the replay. */
#pragma once

#include "analysis/tracking/draw_data.h"

/* The Analyzer's `describe_draws`. */
bool vulkan_draws_describe(DrawData *data, GError **error);
