/* Writes zeros into the holes of images (track/holes.h). Call these between gl_errors_suppress() and
 * gl_errors_restore(). */
#pragma once

#include "capture/gl/track/holes.h"

/* In the program's context, whose state is left as it was: clears them through a framebuffer. Does nothing to an image
 * that cannot be drawn to, nor in a context before version 3.0 or within a conditional render. */
void gl_zero_by_clearing(GlContext *context, const GlObject *image, GlBoxes holes);

/* One level or face of the texture that is bound, and how to upload to it. */
typedef struct GlUploadTarget {
    GLenum target, face;
    int dimensions;
    GLint width, height, depth;
    GLenum format, type; /* the internal format and 0, if it is compressed */
    size_t size;         /* of all of it, in that format */
} GlUploadTarget;

/* In a context with the default pixel store: uploads them. */
void gl_zero_by_uploading(const GlUploadTarget *image, GlBoxes holes);
