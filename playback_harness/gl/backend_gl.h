/* What the files of the OpenGL back end tell each other. Calls made under this header are never events. */
#pragma once

#define HARNESS_ITSELF
#include <epoxy/egl.h>

#include "backend.h"
#include "replay.h"

/* display.c */

extern EGLDisplay harness_display;
/* The nearest that the driver has; a difference is reported. */
EGLConfig harness_gl_config(const WindowInfo *info);
/* Null if the driver has no such context. */
EGLContext harness_gl_new_context(const ContextInfo *info, EGLContext share);

/* contexts.c */

struct HarnessWindow {
    WindowInfo info;
    EGLConfig config;
    EGLSurface surface;
    ReplayWindow next;
};

typedef struct {
    EGLContext egl;
    GLuint fill_programs[8]; /* restore.c keeps them, since every reset needs them again */
} HarnessReader;

struct HarnessContext {
    ContextInfo info;
    EGLContext egl;
    HarnessReader reader;
    bool was_current;
    void *select_buffer, *feedback_buffer;
    int share_group; /* from 0 */
    ReplayContext next;
};

typedef struct {
    ReplayContext contexts, current;
    ReplayWindow windows, draw, read;
} HarnessBindings;

extern HarnessBindings harness_gl;

/* Of the current context. */
bool harness_gl_has_fixed_function(void);

/* The harness reads through a context of its own, which shares the objects of `context` and has `window` as its
 * surface; either may be null. So no state of the frame's can spoil a read, and no read can spoil the frame. */
HarnessReader *harness_gl_enter_reader(ReplayContext context, ReplayWindow window);
void harness_gl_leave_reader(void);

/* pixels.c */

/* One image: of a window, a renderbuffer or a texture. All zero is none. */
typedef struct {
    ReplayWindow window;
    bool window_depth;
    GLuint renderbuffer, texture;
    GLint level, layer; /* a cube map's faces are layers */
} HarnessSurface;

/* 0 if the current context has no such value. */
GLint harness_gl_integer(GLenum name);
/* The name of the variable that holds this object, or else the prefix and its number. It lasts until the next call. */
const char *harness_gl_object_name(const char *prefix, GLuint object);
void harness_gl_name_surface(const HarnessSurface *surface, char *name, size_t size);
/* In the reader: binds a texture to the target that it was made for, and returns that; 0 if it has no images. */
GLenum harness_gl_bind_texture(GLuint texture);
/* In the reader. False if the image is not there or cannot be read. The look may be null. The caller frees the
 * texels. */
bool harness_gl_read(const HarnessSurface *surface, const HarnessLook *look, HarnessImage *image);

/* dump.c */

/* In the reader. False if it cannot be read. */
bool harness_gl_read_buffer(const char *name, GLuint buffer, void (*take)(const char *, const void *, size_t));

/* targets.c */

/* What the event under way writes. */
HarnessSurface harness_gl_target(void);

/* restore.c */

/* A program whose one triangle, of three vertices with no attributes, covers the viewport. */
GLuint harness_gl_cover_program(const char *fragment);
