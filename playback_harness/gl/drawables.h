/* What stands in for a window. That is a pbuffer wherever the driver has one that is the same, since a pbuffer is
 * rasterized as a window is and needs no help. Else it is renderbuffers (window_images.h).
 *
 * These functions may change the current context. The caller has finished that context's work, and binds it again. */
#pragma once

#include "gl/window_images.h"

struct HarnessWindow {
    WindowInfo info;
    bool is_chosen; /* the members below are set when a context first uses it */
    EGLConfig config;
    bool srgb_surface;
    EGLSurface surface;          /* beside `images` it is never drawn to, and may be null */
    HarnessWindowImages *images; /* null for a pbuffer */
    ReplayWindow next;
};

/* The newest first. */
extern ReplayWindow harness_drawables;

/* Who is about to use a window. */
typedef struct {
    EGLContext context; /* may be null */
    int share_group;
    bool is_es;
} HarnessWindowUser;

/* Makes the window ready for that context. Tells the user if it cannot be the same as the program's. */
void harness_drawables_prepare(ReplayWindow window, HarnessWindowUser user);
void harness_drawables_resize(ReplayWindow window, int width, int height);
void harness_drawables_destroy(ReplayWindow window);
/* Call before a context is destroyed. */
void harness_drawables_forget(EGLContext context);
/* Whether this GL_RENDERBUFFER or GL_TEXTURE is part of a window, and not one of the frame's. */
bool harness_drawables_own(int share_group, GLenum kind, GLuint object);
