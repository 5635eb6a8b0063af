/* Reads a texture's images where the reader is OpenGL ES, which has no glGetTexImage and cannot attach every
 * format. A shader samples the texels into integers, from which the upload's own values are worked out. Compressed
 * blocks and packed floats are copied, bit for bit, into a texture of integers. It needs ES 3.1. */
#pragma once

#include "capture/gl/driver/texture.h"
#include "capture/gl/snapshot/helper.h"

/* One level and face of the texture that is bound on the active unit, which in a helper is unit 0. */
typedef struct GlEsImage {
    const GlTextureKind *kind;
    GLuint name;
    GLenum face;
    GLint level, width, height, depth;
    GLenum internal;
    GLenum format, type; /* of the upload; both 0 if it is compressed */
} GlEsImage;

/* `pixels` has room for it under the default pixel store. False if it could not be read exactly. */
bool gl_es_images_read(GlReader *reader, const GlEsImage *image, void *pixels);
