/* One level or face of the texture that is bound in the current context: its size, and the format in which its texels
 * are transferred exactly. Call these between gl_errors_suppress() and gl_errors_restore(). */
#pragma once

#include "capture/gl/driver/context.h"
#include "capture/gl/driver/texture.h"

enum { GL_MOST_LEVELS = 17 };

typedef struct GlLevel {
    GLenum face;
    GLint level, width, height, depth;
    GLenum internal;
    bool is_irregular; /* for the caller to set: its texture has levels that fit no one chain */
} GlLevel;

typedef struct GlTexelFormat {
    GLenum format, type;
} GlTexelFormat;

typedef struct GlTexelBlock {
    GLint width, height;
    size_t size;
} GlTexelBlock;

/* The width is 0 if there is no such level, and on ES before 3.1, which cannot be asked. */
GlLevel gl_level_find(const GlTextureKind *kind, int face, GLint level);
GLint gl_level_ask(const GlLevel *image, GLenum name);

/* Of a level that is not compressed. */
GlTexelFormat gl_level_format(const GlLevel *image);
/* ES cannot be asked about luminance, and cannot copy the blocks of ETC1, which decode to plain bytes. The format is 0
 * for any other. */
GlTexelFormat gl_level_format_by_name(GLenum internal);
/* The format as that context takes it, for which the internal one may change too. ES converts nothing, and names its
 * older formats by the upload's. */
GlTexelFormat gl_level_upload_format(const GlContext *context, GlLevel *image, GlTexelFormat format);

/* Of a compressed format, or of a type of packed floats. The size is 0 for any other, and for one that is not known. */
GlTexelBlock gl_level_block(GLenum internal, GLenum type);
GLint gl_level_count_blocks(GLint texels, GLint each);
/* The bytes of so many compressed texels; 0 if the format's blocks are not known. */
size_t gl_level_size_in_blocks(GLenum internal, GLint width, GLint height, GLint depth);
