/* A window's buffers as renderbuffers, for a driver whose pbuffers lack what the window had.
 *
 * A framebuffer object is upside down to the rasterizer, so edges would differ; GL_MESA_framebuffer_flip_y turns it the
 * way that a window is. Renderbuffers belong to one share group, and a window to none: when a context of another group
 * draws, the contents move there, sample by sample.
 *
 * Functions that say so leave a context of their own current. The caller has finished the work of its own before, and
 * binds it again after. */
#pragma once

#include "gl/display.h"

typedef struct HarnessWindowImages HarnessWindowImages;

/* In the group of `share`, which may be null. Null if the driver cannot draw to such renderbuffers. Leaves its own
 * context current, or none. */
HarnessWindowImages *harness_window_images_create(const WindowInfo *info, bool for_es, EGLContext share,
                                                  int share_group);
/* Accepts null. */
void harness_window_images_destroy(HarnessWindowImages *images);
/* The buffers as the driver made them. */
WindowInfo harness_window_images_describe(const HarnessWindowImages *images);
bool harness_window_images_are_flipped(const HarnessWindowImages *images);
bool harness_window_images_own(const HarnessWindowImages *images, int share_group, GLenum kind, GLuint object);
/* A context that has them, and is not the frame's. It lasts until they move. */
HarnessReader *harness_window_images_reader(HarnessWindowImages *images);

/* These may leave their own context current. A resize loses the contents. */
void harness_window_images_resize(HarnessWindowImages *images, int width, int height);
void harness_window_images_move(HarnessWindowImages *images, EGLContext share, int share_group);

/* The current context's framebuffer object of them, made if need be. That context is of their group. */
GLuint harness_window_images_framebuffer(HarnessWindowImages *images);

typedef enum { HARNESS_READ_PIXELS, HARNESS_COPY_PIXELS, HARNESS_COPY_TO_TEXTURE } HarnessWindowRead;

/* The same with one sample, which holds what such a read of a window would find now. */
GLuint harness_window_images_resolved(HarnessWindowImages *images, HarnessWindowRead read);
/* Call before a context is destroyed. */
void harness_window_images_forget(HarnessWindowImages *images, EGLContext context);
