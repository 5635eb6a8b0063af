/* Reads what only a shader in the program's own context can reach, such as a deleted texture that is still bound there.
 * A compute shader writes four words for each point of a grid, and the context is left as it was.
 *
 * Call these on the context's thread, between gl_errors_suppress() and gl_errors_restore(), with its packing reset. */
#pragma once

#include "capture/gl/driver/context.h"

typedef GLuint GlFetched[4];

/* It needs OpenGL 4.3 or ES 3.1. */
bool gl_fetch_is_supported(const GlContext *context);
/* `source` defines `uvec4 fetch(ivec3 at)`. If it has a sampler called `image`, that reads the active unit with the
 * texture's own parameters. Returns the words of size[0] by size[1] by size[2] points, to be freed. Null if the driver
 * refuses, or if the program could tell (own_draw.h). */
GlFetched *gl_fetch(GlContext *context, const char *source, const GLint size[3]);
/* The first bytes of the range that is bound at an index of a uniform, storage or atomic counter target. Likewise. */
void *gl_fetch_buffer(GlContext *context, GLenum target, GLuint index, size_t size);
/* The texels of an image unit that may be read, whose texture has that target and size. They are laid out as the unit's
 * format stores them, in rows of the default pixel store. Likewise; and null unless each has that many bits. */
void *gl_fetch_image(GlContext *context, GLuint unit, GLenum target, const GLint size[3], size_t bits);
/* The bytes behind a buffer texture of `count` texels, which an image unit shows in that format, or for -1 the active
 * texture unit. Likewise. */
void *gl_fetch_texel_buffer(GlContext *context, GLint unit, GLenum internal, size_t count, size_t *size);
/* Copies a multisample image unit, or one layer of a layered one, into a texture of the hook's that has the same
 * format. `layer` is otherwise -1, and the size ends in the number of samples. */
bool gl_fetch_copy_samples(GlContext *context, GLuint unit, GLint layer, GLuint copy, const GLint size[3]);
