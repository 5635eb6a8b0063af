/* The EGL display, which needs no window system, and the configurations and contexts that it offers. */
#pragma once

#include "gl/fill.h"

extern EGLDisplay harness_display;

/* A context of the harness's own. */
typedef struct {
    EGLContext egl;
    HarnessFillPrograms programs;
} HarnessReader;

/* As harness_api_open(). */
void harness_display_open(int device);
/* The pbuffer configuration that is nearest to the window; null if there is none. */
EGLConfig harness_display_config(const WindowInfo *info);
/* The window that a configuration gives, as far as its buffers' sizes go. */
WindowInfo harness_display_describe(EGLConfig config);
/* 0 if the two have the same buffers. What `offered` lacks counts far more than what it has to spare. */
int harness_display_distance(const WindowInfo *offered, const WindowInfo *wanted);

/* Null if the driver has no such context. */
EGLContext harness_display_new_context(const ContextInfo *info, EGLContext share);
/* The kind of context that can read most. `share` may be null. */
EGLContext harness_display_new_reader(EGLContext share);
/* eglMakeCurrent(), or the end of the replay. */
void harness_display_bind(EGLContext context, EGLSurface draw, EGLSurface read);
