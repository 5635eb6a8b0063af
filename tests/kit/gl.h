/* OpenGL test programs. Most are two functions and a line:
 *
 *     KIT_GL_CASE(.profile = KIT_CORE, .setup = setup, .draw = draw)
 *
 * The variant words glx, egl, pbuffer, compat, core, es, es1, msaa, srgb, opaque and only_es override the case's own
 * choice. Every function here ends the program if it fails. */
#pragma once

#include "tests/kit/kit.h"

#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <epoxy/glx.h>

/* KIT_PBUFFER is EGL with no display; its picture is read with glReadPixels() before the swap. */
typedef enum KitSystem { KIT_GLX, KIT_EGL, KIT_PBUFFER } KitSystem;
/* Each at the driver's highest version. */
typedef enum KitProfile { KIT_COMPAT, KIT_CORE, KIT_ES, KIT_ES1 } KitProfile;

/* Zero is a double-buffered RGBA8 GLX window with depth and stencil, KIT_WIDTH by KIT_HEIGHT, for KIT_FRAMES frames. */
typedef struct KitCase {
    KitSystem system;
    KitProfile profile;
    int width, height, samples, frames;
    bool srgb, no_alpha, no_depth, debug, no_error;
    bool single_buffered, accumulation; /* GLX only */
    bool leaves_error;                  /* otherwise a GL error at the end fails the program */
    void (*setup)(void);
    void (*draw)(int frame); /* from 1; the kit presents afterwards */
    void (*swap)(void);      /* in place of the usual call */
    void (*finish)(void);
} KitCase;

#define KIT_GL_CASE(...)                                                                                               \
    int main(int argc, char **argv)                                                                                    \
    {                                                                                                                  \
        return kit_gl_main(argc, argv, (KitCase){__VA_ARGS__});                                                        \
    }

typedef struct KitWindow {
    Window x11; /* 0 for a pbuffer */
    EGLSurface egl;
} KitWindow;

/* A GLXContext or an EGLContext. */
typedef void *KitContext;

/* The case with its defaults and variant filled in, and the first window and context, which are current in setup(). */
typedef struct KitGl {
    KitCase options;
    KitWindow window;
    KitContext context;
    EGLDisplay egl_display;
    EGLConfig egl_config;
    GLXFBConfig glx_config;
    uint8_t *shown; /* what `window` last presented, if it is a pbuffer: rows of RGBA from the top */
} KitGl;

extern KitGl kit;

int kit_gl_main(int argc, char **argv, KitCase options);
/* The part of that before setup(), for a program with a loop of its own. */
void kit_gl_open(int argc, char **argv, KitCase options);

/* More of them, in the format of the first. */
KitWindow kit_window_create(int width, int height);
void kit_window_resize(KitWindow window, int width, int height);
KitContext kit_context_create(KitContext share);
void kit_context_destroy(KitContext context);
/* From any thread. With a zeroed window the context has no surface; with a null context too, none is current. */
void kit_make_current(KitWindow window, KitContext context);
/* Swaps, and saves the picture under the number of this present among all the program's. */
void kit_present(KitWindow window);

/* A source with no #version gets "430" (with "compatibility" in that profile), or "320 es" and high precision;
 * or, on an older driver, the nearest that it has. */
GLuint kit_shader(GLenum stage, const char *source);
/* Links, and leaves the shaders attached. A null vertex source is one for kit_draw_cover(), which outputs `vec2 uv`. */
GLuint kit_program(const char *vertex, const char *fragment);
GLuint kit_compute_program(const char *source);
void kit_link(GLuint program);
/* One triangle over the whole viewport, with no attributes. A core context starts with a vertex array bound for it. */
void kit_draw_cover(void);
/* A new RGBA8 texture of kit_pattern(), unfiltered, left bound to GL_TEXTURE_2D. */
GLuint kit_texture(int width, int height, unsigned seed);
/* A new buffer, left bound. */
GLuint kit_buffer(GLenum target, size_t size, const void *data);
/* Skips the test if the driver lacks it. */
void kit_require(const char *extension);
