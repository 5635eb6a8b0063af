/* What the window system's calls that make and lend images mean for a capture. Call these on the thread of the
 * program's call, outside the driver's. */
#pragma once

#include "capture/gl/driver/context.h"

/* The arguments of eglCreateImage, with the attributes that choose a part of a texture or give a height. */
typedef struct GlImageRequest {
    void *context;
    unsigned target;
    uintptr_t buffer;
    GLint level, layer, height;
} GlImageRequest;

/* Put these around the driver's eglCreateImage. */
void gl_winsys_images_before_creation(GlImageRequest request);
void gl_winsys_images_created(void *handle, GlImageRequest request);
/* After glXBindTexImageEXT or eglBindTexImage. */
void gl_winsys_images_drawable_bound(GLenum target);
