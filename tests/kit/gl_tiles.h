/* One picture for many claims: each draws a tile of its own, so the place of a wrong pixel names the claim.
 *
 *     static void draw(int frame) { kit_tiles_begin(); kit_show_texture(a); kit_show_buffer(b); }
 *     KIT_TILED_CASE(.setup = setup, .draw = draw)
 *
 * Tiles run from the bottom left. A tile that ends up black fails the program, since black is also what a replay shows
 * where something is missing. */
#pragma once

#include "tests/kit/gl.h"

enum { KIT_TILE = 16, KIT_SHOWN_BYTES = 256 };

#define KIT_TILED_CASE(...) KIT_GL_CASE(.finish = kit_tiles_check, __VA_ARGS__)

/* Clears, and goes back to the first tile. */
void kit_tiles_begin(void);
/* Moves the viewport to the next tile. */
void kit_tile(void);
void kit_tiles_check(void);

/* A program for kit_paint(). `colour` is a vec4 made from `vec2 uv`; its alpha dims it, as pictures have none. */
GLuint kit_painter(const char *declarations, const char *colour);
/* Each of these fills the next tile. */
void kit_paint(GLuint program);
/* Binds it to GL_TEXTURE_2D, and samples unit 0. */
void kit_show_texture(GLuint texture);
/* Its first KIT_SHOWN_BYTES, through uniform buffer binding 0. */
void kit_show_buffer(GLuint buffer);
/* Colour attachment 0 of the read framebuffer, KIT_TILE square, by a blit. */
void kit_show_read_framebuffer(void);

/* A new buffer of kit_pattern() bytes, left bound. */
GLuint kit_pattern_buffer(GLenum target, size_t size, unsigned seed);
/* kit_pattern() bytes that last until the next call on this thread; at most 64 KiB. */
const void *kit_bytes(size_t size, unsigned seed);
/* A new texture with no image, unfiltered where the target has filters, left bound. */
GLuint kit_new_texture(GLenum target);
/* A new framebuffer with the 2D texture, if not 0, as its colour; left bound. */
GLuint kit_framebuffer(GLuint texture);
/* Memory whose last byte is the last before an unreadable page. */
void *kit_guarded_copy(const void *data, size_t size);
/* A buffer offset, where OpenGL wants a pointer. */
const void *kit_offset(size_t offset);

static inline bool kit_is_es(void)
{
    return kit.options.profile >= KIT_ES;
}
