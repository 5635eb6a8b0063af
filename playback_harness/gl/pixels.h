/* Reads images and buffers back, and names them. */
#pragma once

#include "core/image.h"
#include "gl/contexts.h"

/* One image: of a window, a renderbuffer or a texture. All zero is none. */
typedef struct {
    ReplayWindow window;
    bool window_depth;
    GLuint renderbuffer, texture;
    GLint level, layer; /* a cube map's faces are layers */
} HarnessSurface;

/* Counted from the top left. */
typedef struct {
    int x, y;
} HarnessTexel;

/* The name of the variable that holds this object, or else the prefix and its number. It lasts until the next call. */
const char *harness_pixels_object_name(const char *prefix, GLuint object);
void harness_pixels_name_surface(const HarnessSurface *surface, char *name, size_t size);
/* In the reader: binds a texture to the target that it was made for, and returns that; 0 if it has no images. */
GLenum harness_pixels_bind_texture(GLuint texture);
/* In the reader. False if the image is not there or cannot be read. The caller frees the texels. */
bool harness_pixels_read(const HarnessSurface *surface, HarnessImage *image);
/* The same, but the texels are as the driver gave them, and last until the next read. With `only`, just that texel is
 * read, or none if it lies outside. */
bool harness_pixels_read_raw(const HarnessSurface *surface, const HarnessTexel *only, HarnessRawImage *raw);
/* Whether the frame's own context, as it stands, reads this image as the reader would and is not changed by that. */
bool harness_pixels_can_read_in_place(const HarnessSurface *surface);

/* In the reader. False if it cannot be read. */
bool harness_pixels_read_buffer(const char *name, GLuint buffer, void (*take)(const char *, const void *, size_t));
