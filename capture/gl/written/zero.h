/* Writes zeros into the holes of images (track/holes.h). Call these between gl_errors_suppress() and
 * gl_errors_restore(). */
#pragma once

#include "capture/gl/driver/level.h"
#include "capture/gl/track/holes.h"

/* In the program's context, whose state is left as it was. Clears them through a framebuffer where it can, and uploads
 * them otherwise. Does nothing while a display list is compiled, which would take in the calls. */
void gl_zero_image(GlContext *context, const GlObject *image, GlBoxes holes);

/* One level or face of the texture that is bound, and how to upload to it. */
typedef struct GlUploadTarget {
    const GlTextureKind *kind;
    GlLevel level;
    GlTexelFormat format; /* 0 if it is compressed */
    size_t size;          /* of all of it, in that format */
} GlUploadTarget;

/* In a context with the default pixel store: uploads them. */
void gl_zero_by_uploading(const GlUploadTarget *image, GlBoxes holes);
