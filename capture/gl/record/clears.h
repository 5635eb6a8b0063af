/* Tells the serializer which images a clear replaces entirely, so that it can leave out what they held before. Only
 * the driver knows enough to be sure; where it is not, nothing is said. */
#pragma once

#include "capture/gl/driver/call.h"

GlHandler gl_clears_clear, gl_clears_clear_buffer;
