/* EGL as a GlPlatform. The little that is needed of EGL is declared here, so that the hook builds without its headers.
 */
#pragma once

#include "capture/gl/driver/context.h"

enum {
    EGL_NONE = 0x3038,
    EGL_SIGNALED = 0x30F2,
    EGL_CONDITION_SATISFIED = 0x30F6,
    EGL_HEIGHT = 0x3056,
    EGL_WIDTH = 0x3057,
    EGL_OPENGL_ES_API = 0x30A0,
    EGL_OPENGL_API = 0x30A2,
    EGL_GL_TEXTURE_2D = 0x30B1,
    EGL_GL_TEXTURE_3D = 0x30B2,
    EGL_GL_TEXTURE_CUBE_MAP_POSITIVE_X = 0x30B3,
    EGL_GL_RENDERBUFFER = 0x30B9,
    EGL_GL_TEXTURE_LEVEL = 0x30BC,
    EGL_GL_TEXTURE_ZOFFSET = 0x30BD,
    EGL_CONTEXT_MAJOR_VERSION = 0x3098,
    EGL_CONTEXT_MINOR_VERSION = 0x30FB,
    EGL_CONTEXT_FLAGS_KHR = 0x30FC,
    EGL_CONTEXT_OPENGL_ROBUST_ACCESS_EXT = 0x30BF,
    EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT = 0x3138,
    EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE = 0x31B1,
    EGL_CONTEXT_OPENGL_ROBUST_ACCESS = 0x31B2,
    EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY = 0x31BD,
    EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE_BIT_KHR = 2,
    EGL_CONTEXT_OPENGL_ROBUST_ACCESS_BIT_KHR = 4,
};

typedef unsigned EGLBoolean;

unsigned eglQueryAPI(void);
EGLBoolean eglBindAPI(unsigned api);
EGLBoolean eglQuerySurface(void *display, void *surface, int attribute, int *value);

void *eglCreateContext(void *display, void *config, void *share, const int *list);
EGLBoolean eglDestroyContext(void *display, void *handle);
EGLBoolean eglMakeCurrent(void *display, void *draw, void *read, void *handle);

extern const GlPlatform gl_egl_platform;
