/* What OpenGL's events read. The replay asks the driver, and writes the file that playback_harness/inspect/gl/items.h
 * describes. Only the names of the shaders' files come from the calls. */
#pragma once

#include "analysis/tracking/draw_data.h"

/* The Analyzer's `describe_draws`. */
bool gl_draws_describe(DrawData *data, GError **error);
