/* Reads every sample of the bound framebuffer object, as harness_fill() takes them. For a context of the harness's own.
 */
#pragma once

#include "gl/fill.h"

enum { HARNESS_MOST_PLANES = 3 };

/* `info` has the size, the samples and which buffers there are; the formats are those of its renderbuffers. Returns
 * how many planes there are; the first is colour. The caller frees their texels, and binds a framebuffer again. */
size_t harness_planes_read(const WindowInfo *info, GLenum colour_format, GLenum depth_stencil_format,
                           HarnessPlane planes[HARNESS_MOST_PLANES]);
