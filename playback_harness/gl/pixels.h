/* Reads images and buffers back, and names them. */
#pragma once

#include "core/image.h"
#include "gl/contexts.h"

/* One image: of a window, a renderbuffer or a texture. All zero is none. */
typedef struct {
    ReplayWindow window;
    bool window_depth, stencil;
    GLuint renderbuffer, texture;
    GLint level, layer; /* a cube map's faces are layers */
} HarnessSurface;

/* The width is 0 if the image is not there. */
typedef struct {
    GLint width, height, samples;
    bool has_depth, has_stencil;
} HarnessExtent;

/* The name of the variable that holds this object, or else the prefix and its number. It lasts until the next call. */
const char *harness_pixels_object_name(const char *prefix, GLuint object);
void harness_pixels_name_surface(const HarnessSurface *surface, char *name, size_t size);
/* In the reader: binds a texture to the target that it was made for, and returns that; 0 if it has no images. */
GLenum harness_pixels_bind_texture(GLuint texture);
/* The target of a texture's binding point, as glGet knows it; 0 for what is none. */
GLenum harness_pixels_binding_of(GLenum target);

/* Brackets the functions that work in the reader. Where the frame's own context reads this image as the reader would,
 * that stands in for it and is put back as it was: Mesa's software drivers copy a whole window each time that its
 * context is left. */
void harness_pixels_enter(const HarnessSurface *surface, bool multisampled);
void harness_pixels_leave(void);

/* In the reader. */
HarnessExtent harness_pixels_measure(const HarnessSurface *surface);
/* In the reader. False if the image is not there or cannot be read. The caller frees the texels. */
bool harness_pixels_read(const HarnessSurface *surface, HarnessImage *image);
/* The same for an area, or with null for all of it. The texels are as the driver gave them, and last until the next
 * read. */
bool harness_pixels_read_raw(const HarnessSurface *surface, const HarnessArea *area, HarnessRawImage *raw);

/* In the reader. False if it cannot be read. */
bool harness_pixels_read_buffer(const char *name, GLuint buffer, void (*take)(const char *, const void *, size_t));
