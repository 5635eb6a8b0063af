#include "capture/gl/winsys/egl.h"

#include "capture/gl/driver/egl.h"
#include "capture/gl/record/results.h"
#include "capture/gl/record/waits.h"
#include "capture/gl/sharing/egl_images.h"
#include "capture/gl/track/contexts.h"
#include "capture/gl/winsys/frame.h"
#include "capture/gl/winsys/images.h"
#include "capture/gl/winsys/lifetime.h"
#include "capture/gl/winsys/no_error.h"
#include "capture/gl/winsys/present.h"
#include "capture/gl/winsys/wayland.h"

#define NEXT(function) GL_ENTER(gl_egl_hooks, function)

void *eglGetDisplay(void *native)
{
    void *display = NEXT(eglGetDisplay)(native);
    return gl_hooks_leave() ? gl_wayland_note_display(display, 0, native) : display;
}

#define GET_PLATFORM_DISPLAY(name)                                                                                     \
    void *name(unsigned platform, void *native, const void *list)                                                      \
    {                                                                                                                  \
        void *display = NEXT(name)(platform, native, list);                                                            \
        return gl_hooks_leave() ? gl_wayland_note_display(display, platform, native) : display;                        \
    }
GET_PLATFORM_DISPLAY(eglGetPlatformDisplay)
GET_PLATFORM_DISPLAY(eglGetPlatformDisplayEXT)

EGLBoolean eglInitialize(void *display, int *major, int *minor)
{
    EGLBoolean done = NEXT(eglInitialize)(display, major, minor);
    gl_hooks_leave();
    return done;
}

EGLBoolean eglTerminate(void *display)
{
    if (!gl_thread.depth)
        gl_lifetime_destroy_context(&gl_egl_platform, display, NULL);
    EGLBoolean done = NEXT(eglTerminate)(display);
    gl_hooks_leave();
    return done;
}

void *eglCreateContext(void *display, void *config, void *share, const int *list)
{
    bool wanted = gl_lifetime_is_wanted();
    GlContext like = {.platform = &gl_egl_platform, .display = display, .config = config};
    gl_context_keep_attributes(&like, list, EGL_NONE);
    list = wanted ? gl_no_error_withhold(&like, list) : list;
    void *handle = like.handle = NEXT(eglCreateContext)(display, config, share, list);
    if (!gl_hooks_leave() || !wanted || !handle)
        return handle;
    int flags = gl_context_attribute(&like, EGL_CONTEXT_FLAGS_KHR, 0);
    like.info.major = gl_context_attribute(&like, EGL_CONTEXT_MAJOR_VERSION, 1);
    like.info.minor = gl_context_attribute(&like, EGL_CONTEXT_MINOR_VERSION, 0);
    like.info.forward_compatible = (flags & EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE_BIT_KHR) ||
                                   gl_context_attribute(&like, EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE, 0);
    like.info.robust = (flags & EGL_CONTEXT_OPENGL_ROBUST_ACCESS_BIT_KHR) ||
                       gl_context_attribute(&like, EGL_CONTEXT_OPENGL_ROBUST_ACCESS, 0) ||
                       gl_context_attribute(&like, EGL_CONTEXT_OPENGL_ROBUST_ACCESS_EXT, 0);
    gl_lifetime_context_created(&like, share);
    return handle;
}

/* The context is removed before the driver's call, because another thread may be given the same handle as soon as the
 * driver has freed it. */
EGLBoolean eglDestroyContext(void *display, void *handle)
{
    if (handle && !gl_thread.depth)
        gl_lifetime_destroy_context(&gl_egl_platform, display, handle);
    EGLBoolean done = NEXT(eglDestroyContext)(display, handle);
    gl_hooks_leave();
    return done;
}

static EGLBoolean bound(EGLBoolean done, void *display, void *draw, void *read, void *handle)
{
    if (!gl_hooks_leave())
        return done;
    if (done)
        gl_lifetime_bound(&gl_egl_platform, display, handle, (uintptr_t)draw, (uintptr_t)read);
    else
        gl_lifetime_bind_failed();
    return done;
}

EGLBoolean eglMakeCurrent(void *display, void *draw, void *read, void *handle)
{
    gl_lifetime_before_bind(&gl_egl_platform, handle, (uintptr_t)draw, (uintptr_t)read);
    return bound(NEXT(eglMakeCurrent)(display, draw, read, handle), display, draw, read, handle);
}

EGLBoolean eglReleaseThread(void)
{
    gl_lifetime_before_bind(&gl_egl_platform, NULL, 0, 0);
    return bound(NEXT(eglReleaseThread)(), NULL, NULL, NULL, NULL);
}

/* Other window systems pass addresses, or structures that begin with a small number; an X resource has 29 bits, and a
 * client's number in the upper ones. */
static uint64_t x11_window(uintptr_t native)
{
    return native >= 1U << 18 && native < 1U << 29 ? native : 0;
}

/* `given` is the program's argument, which for X11 may be the address of the window's number. */
static uint64_t native_window(void *display, const void *given, bool indirect)
{
    uint64_t wayland = given ? gl_wayland_window(display, given) : 0;
    if (wayland || !given)
        return wayland;
    return x11_window(indirect ? *(const uint32_t *)given : (uintptr_t)given);
}

static void *created(void *surface, void *display, uint64_t native, bool offscreen)
{
    if (gl_hooks_leave() && surface)
        gl_contexts_add_window(&gl_egl_platform, display, (uintptr_t)surface, native, offscreen);
    return surface;
}

void *eglCreateWindowSurface(void *display, void *config, uintptr_t window, const int *list)
{
    void *surface = NEXT(eglCreateWindowSurface)(display, config, window, list);
    return created(surface, display, surface ? native_window(display, (void *)window, false) : 0, false);
}

#define CREATE_PLATFORM_WINDOW(name)                                                                                   \
    void *name(void *display, void *config, const uint32_t *window, const void *list)                                  \
    {                                                                                                                  \
        void *surface = NEXT(name)(display, config, window, list);                                                     \
        return created(surface, display, surface ? native_window(display, window, true) : 0, false);                   \
    }
CREATE_PLATFORM_WINDOW(eglCreatePlatformWindowSurface)
CREATE_PLATFORM_WINDOW(eglCreatePlatformWindowSurfaceEXT)

void *eglCreatePbufferSurface(void *display, void *config, const int *list)
{
    return created(NEXT(eglCreatePbufferSurface)(display, config, list), display, 0, true);
}

EGLBoolean eglDestroySurface(void *display, void *surface)
{
    gl_results_before_leaving();
    if (!gl_thread.depth)
        gl_lifetime_destroy_window(&gl_egl_platform, (uintptr_t)surface);
    EGLBoolean done = NEXT(eglDestroySurface)(display, surface);
    gl_hooks_leave();
    return done;
}

static EGLBoolean presented(EGLBoolean done, GlPresent present)
{
    gl_hooks_leave();
    /* After a failure, eglGetError() must still say why. */
    if (done)
        gl_present_end(present);
    return done;
}

EGLBoolean eglSwapBuffers(void *display, void *surface)
{
    GlPresent present = gl_present_begin(&gl_egl_platform, display, (uintptr_t)surface);
    return presented(NEXT(eglSwapBuffers)(display, surface), present);
}

/* No rectangles means the whole window, which takes in the HUD. */
#define SWAP_WITH_DAMAGE(name)                                                                                         \
    EGLBoolean name(void *display, void *surface, const int *rectangles, int count)                                    \
    {                                                                                                                  \
        GlPresent present = gl_present_begin(&gl_egl_platform, display, (uintptr_t)surface);                           \
        return presented(NEXT(name)(display, surface, rectangles, present.has_hud && count > 0 ? 0 : count), present); \
    }
SWAP_WITH_DAMAGE(eglSwapBuffersWithDamageKHR)
SWAP_WITH_DAMAGE(eglSwapBuffersWithDamageEXT)

EGLBoolean eglBindTexImage(void *display, void *surface, int buffer)
{
    EGLBoolean done = NEXT(eglBindTexImage)(display, surface, buffer);
    if (gl_hooks_leave() && done)
        gl_winsys_images_drawable_bound(GL_TEXTURE_2D);
    return done;
}

/* The two functions differ only in the type of their attributes. */
#define CREATE_IMAGE(name, Attribute)                                                                                  \
    void *name(void *display, void *context, unsigned target, void *buffer, const Attribute *list)                     \
    {                                                                                                                  \
        GlImageRequest request = {.context = context, .target = target, .buffer = (uintptr_t)buffer};                  \
        for (size_t i = 0; list && list[i] != EGL_NONE; i += 2) {                                                      \
            request.level = list[i] == EGL_GL_TEXTURE_LEVEL ? (GLint)list[i + 1] : request.level;                      \
            request.height = list[i] == EGL_HEIGHT ? (GLint)list[i + 1] : request.height;                              \
            request.layer = list[i] == EGL_GL_TEXTURE_ZOFFSET ? (GLint)list[i + 1] : request.layer;                    \
        }                                                                                                              \
        gl_winsys_images_before_creation(request);                                                                     \
        void *image = NEXT(name)(display, context, target, buffer, list);                                              \
        if (gl_hooks_leave() && image)                                                                                 \
            gl_winsys_images_created(image, request);                                                                  \
        return image;                                                                                                  \
    }
CREATE_IMAGE(eglCreateImage, intptr_t)
CREATE_IMAGE(eglCreateImageKHR, int)

#define DESTROY_IMAGE(name)                                                                                            \
    EGLBoolean name(void *display, void *image)                                                                        \
    {                                                                                                                  \
        gl_egl_images_destroyed(image);                                                                                \
        EGLBoolean done = NEXT(name)(display, image);                                                                  \
        gl_hooks_leave();                                                                                              \
        return done;                                                                                                   \
    }
DESTROY_IMAGE(eglDestroyImage)
DESTROY_IMAGE(eglDestroyImageKHR)

/* The replay has none of EGL's waits. `is_done` says whether this one found the GPU's work finished. */
#define WAITS(name, is_done, parameters, ...)                                                                          \
    int name parameters                                                                                                \
    {                                                                                                                  \
        gl_frame_before_foreign_flush();                                                                               \
        int result = NEXT(name)(__VA_ARGS__);                                                                          \
        if (gl_hooks_leave() && (is_done))                                                                             \
            gl_waits_note_left_out();                                                                                  \
        return result;                                                                                                 \
    }
WAITS(eglWaitClient, result, (void))
WAITS(eglWaitGL, result, (void))
WAITS(eglClientWaitSync, result == EGL_CONDITION_SATISFIED, (void *display, void *sync, int flags, uint64_t timeout),
      display, sync, flags, timeout)
WAITS(eglClientWaitSyncKHR, result == EGL_CONDITION_SATISFIED, (void *display, void *sync, int flags, uint64_t timeout),
      display, sync, flags, timeout)
WAITS(eglGetSyncAttrib, result &&*value == EGL_SIGNALED, (void *display, void *sync, int name, intptr_t *value),
      display, sync, name, value)
WAITS(eglGetSyncAttribKHR, result &&*value == EGL_SIGNALED, (void *display, void *sync, int name, int *value), display,
      sync, name, value)

GlWinsysHook gl_egl_hooks[] = {
    GL_WINSYS_HOOK(eglSwapBuffers),
    GL_WINSYS_HOOK(eglMakeCurrent),
    GL_WINSYS_HOOK(eglSwapBuffersWithDamageKHR),
    GL_WINSYS_HOOK(eglSwapBuffersWithDamageEXT),
    GL_WINSYS_HOOK(eglGetDisplay),
    GL_WINSYS_HOOK(eglGetPlatformDisplay),
    GL_WINSYS_HOOK(eglGetPlatformDisplayEXT),
    GL_WINSYS_HOOK(eglInitialize),
    GL_WINSYS_HOOK(eglTerminate),
    GL_WINSYS_HOOK(eglCreateContext),
    GL_WINSYS_HOOK(eglDestroyContext),
    GL_WINSYS_HOOK(eglReleaseThread),
    GL_WINSYS_HOOK(eglCreateWindowSurface),
    GL_WINSYS_HOOK(eglCreatePlatformWindowSurface),
    GL_WINSYS_HOOK(eglCreatePlatformWindowSurfaceEXT),
    GL_WINSYS_HOOK(eglCreatePbufferSurface),
    GL_WINSYS_HOOK(eglDestroySurface),
    GL_WINSYS_HOOK(eglWaitClient),
    GL_WINSYS_HOOK(eglWaitGL),
    GL_WINSYS_HOOK(eglClientWaitSync),
    GL_WINSYS_HOOK(eglClientWaitSyncKHR),
    GL_WINSYS_HOOK(eglGetSyncAttrib),
    GL_WINSYS_HOOK(eglGetSyncAttribKHR),
    GL_WINSYS_HOOK(eglBindTexImage),
    GL_WINSYS_HOOK(eglCreateImage),
    GL_WINSYS_HOOK(eglCreateImageKHR),
    GL_WINSYS_HOOK(eglDestroyImage),
    GL_WINSYS_HOOK(eglDestroyImageKHR),
    {0},
};
