/* GLX as a GlPlatform. GL/glx.h would bring its own OpenGL types, so the little that is needed of it is declared here.
 */
#pragma once

#include "capture/gl/driver/context.h"

#include <X11/Xlib.h>
#include <X11/Xutil.h>

enum {
    GLX_RGBA_TYPE = 0x8014,
    GLX_WIDTH = 0x801D,
    GLX_HEIGHT = 0x801E,
    GLX_CONTEXT_MAJOR_VERSION = 0x2091,
    GLX_CONTEXT_MINOR_VERSION = 0x2092,
    GLX_CONTEXT_FLAGS = 0x2094,
    GLX_TEXTURE_TARGET = 0x20D6,
    GLX_TEXTURE_RECTANGLE = 0x20DD,
    GLX_CONTEXT_PROFILE_MASK = 0x9126,
    GLX_CONTEXT_FORWARD_COMPATIBLE_BIT = 2,
    GLX_CONTEXT_ROBUST_ACCESS_BIT = 4,
};

void *glXCreateContext(Display *display, XVisualInfo *visual, void *share, Bool direct);
void *glXCreateNewContext(Display *display, void *config, int type, void *share, Bool direct);
void *glXCreateContextAttribsARB(Display *display, void *config, void *share, Bool direct, const int *list);
void glXDestroyContext(Display *display, void *handle);
Bool glXMakeContextCurrent(Display *display, XID draw, XID read, void *handle);

void glXQueryDrawable(Display *display, XID drawable, int attribute, unsigned *value);

extern const GlPlatform gl_glx_platform;
