/* The EGL hooks. They are declared here, as the GLX ones are, so that the hook builds from the registry alone. */
#include "capture/gl/egl_wayland.h"
#include "capture/gl/frame.h"
#include "capture/gl/lookup.h"
#include "capture/gl/results.h"

enum {
    EGL_NONE = 0x3038,
    EGL_HEIGHT = 0x3056,
    EGL_WIDTH = 0x3057,
    EGL_OPENGL_ES_API = 0x30A0,
    EGL_OPENGL_API = 0x30A2,
    EGL_CONTEXT_MAJOR_VERSION = 0x3098,
    EGL_CONTEXT_MINOR_VERSION = 0x30FB,
    EGL_CONTEXT_FLAGS_KHR = 0x30FC,
    EGL_CONTEXT_OPENGL_ROBUST_ACCESS_EXT = 0x30BF,
    EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT = 0x3138,
    EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE = 0x31B1,
    EGL_CONTEXT_OPENGL_ROBUST_ACCESS = 0x31B2,
    EGL_CONTEXT_OPENGL_NO_ERROR_KHR = 0x31B3,
    EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY = 0x31BD,
    EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE_BIT_KHR = 2,
    EGL_CONTEXT_OPENGL_ROBUST_ACCESS_BIT_KHR = 4,
};

typedef unsigned EGLBoolean;

unsigned eglQueryAPI(void);
EGLBoolean eglBindAPI(unsigned api);
EGLBoolean eglQuerySurface(void *display, void *surface, int attribute, int *value);

HOOK_EXPORT void *eglGetDisplay(void *native)
{
    void *display = GL_ENTER(eglGetDisplay)(native);
    return gl_lookup_leave() ? gl_wayland_note_display(display, 0, native) : display;
}

#define GET_PLATFORM_DISPLAY(name)                                                                                     \
    HOOK_EXPORT void *name(unsigned platform, void *native, const void *list)                                          \
    {                                                                                                                  \
        void *display = GL_ENTER(name)(platform, native, list);                                                        \
        return gl_lookup_leave() ? gl_wayland_note_display(display, platform, native) : display;                       \
    }
GET_PLATFORM_DISPLAY(eglGetPlatformDisplay)
GET_PLATFORM_DISPLAY(eglGetPlatformDisplayEXT)

HOOK_EXPORT EGLBoolean eglInitialize(void *display, int *major, int *minor)
{
    EGLBoolean done = GL_ENTER(eglInitialize)(display, major, minor);
    gl_lookup_leave();
    return done;
}

HOOK_EXPORT EGLBoolean eglTerminate(void *display)
{
    if (!gl_thread.depth)
        gl_context_destroyed(&gl_egl_platform, display, NULL);
    EGLBoolean done = GL_ENTER(eglTerminate)(display);
    gl_lookup_leave();
    return done;
}

HOOK_EXPORT void *eglCreateContext(void *display, void *config, void *share, const int *list)
{
    bool wanted = gl_context_wanted();
    void *handle = GL_ENTER(eglCreateContext)(display, config, share, list);
    if (!gl_lookup_leave() || !wanted || !handle)
        return handle;
    GlContext like = {.platform = &gl_egl_platform, .display = display, .handle = handle, .config = config};
    gl_context_keep_attributes(&like, list, EGL_NONE);
    int flags = gl_context_attribute(&like, EGL_CONTEXT_FLAGS_KHR, 0);
    like.info.major = gl_context_attribute(&like, EGL_CONTEXT_MAJOR_VERSION, 1);
    like.info.minor = gl_context_attribute(&like, EGL_CONTEXT_MINOR_VERSION, 0);
    like.info.forward_compatible = (flags & EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE_BIT_KHR) ||
                                   gl_context_attribute(&like, EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE, 0);
    like.info.robust = (flags & EGL_CONTEXT_OPENGL_ROBUST_ACCESS_BIT_KHR) ||
                       gl_context_attribute(&like, EGL_CONTEXT_OPENGL_ROBUST_ACCESS, 0) ||
                       gl_context_attribute(&like, EGL_CONTEXT_OPENGL_ROBUST_ACCESS_EXT, 0);
    gl_context_created(&like, share);
    return handle;
}

/* Told first, because another thread may be given the same handle as soon as the driver has freed it. */
HOOK_EXPORT EGLBoolean eglDestroyContext(void *display, void *handle)
{
    if (handle && !gl_thread.depth)
        gl_context_destroyed(&gl_egl_platform, display, handle);
    EGLBoolean done = GL_ENTER(eglDestroyContext)(display, handle);
    gl_lookup_leave();
    return done;
}

static EGLBoolean bound(EGLBoolean done, void *display, void *draw, void *read, void *handle)
{
    if (!gl_lookup_leave())
        return done;
    if (done)
        gl_context_bound(&gl_egl_platform, display, handle, (uintptr_t)draw, (uintptr_t)read);
    else
        gl_context_not_left();
    return done;
}

HOOK_EXPORT EGLBoolean eglMakeCurrent(void *display, void *draw, void *read, void *handle)
{
    gl_context_leaving(&gl_egl_platform, handle, (uintptr_t)draw, (uintptr_t)read);
    return bound(GL_ENTER(eglMakeCurrent)(display, draw, read, handle), display, draw, read, handle);
}

HOOK_EXPORT EGLBoolean eglReleaseThread(void)
{
    gl_context_leaving(&gl_egl_platform, NULL, 0, 0);
    return bound(GL_ENTER(eglReleaseThread)(), NULL, NULL, NULL, NULL);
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
    if (gl_lookup_leave() && surface)
        gl_window_created(&gl_egl_platform, display, (uintptr_t)surface, native, offscreen);
    return surface;
}

HOOK_EXPORT void *eglCreateWindowSurface(void *display, void *config, uintptr_t window, const int *list)
{
    void *surface = GL_ENTER(eglCreateWindowSurface)(display, config, window, list);
    return created(surface, display, surface ? native_window(display, (void *)window, false) : 0, false);
}

#define CREATE_PLATFORM_WINDOW(name)                                                                                   \
    HOOK_EXPORT void *name(void *display, void *config, const uint32_t *window, const void *list)                      \
    {                                                                                                                  \
        void *surface = GL_ENTER(name)(display, config, window, list);                                                 \
        return created(surface, display, surface ? native_window(display, window, true) : 0, false);                   \
    }
CREATE_PLATFORM_WINDOW(eglCreatePlatformWindowSurface)
CREATE_PLATFORM_WINDOW(eglCreatePlatformWindowSurfaceEXT)

HOOK_EXPORT void *eglCreatePbufferSurface(void *display, void *config, const int *list)
{
    return created(GL_ENTER(eglCreatePbufferSurface)(display, config, list), display, 0, true);
}

HOOK_EXPORT EGLBoolean eglDestroySurface(void *display, void *surface)
{
    gl_results_before_leaving();
    if (!gl_thread.depth)
        gl_window_destroyed(&gl_egl_platform, (uintptr_t)surface);
    EGLBoolean done = GL_ENTER(eglDestroySurface)(display, surface);
    gl_lookup_leave();
    return done;
}

static EGLBoolean presented(EGLBoolean done, GlPresent present)
{
    gl_lookup_leave();
    /* After a failure, eglGetError() must still say why. */
    if (done)
        gl_present_end(present);
    return done;
}

HOOK_EXPORT EGLBoolean eglSwapBuffers(void *display, void *surface)
{
    GlPresent present = gl_present_begin(&gl_egl_platform, display, (uintptr_t)surface);
    return presented(GL_ENTER(eglSwapBuffers)(display, surface), present);
}

/* No rectangles means the whole window, which takes in the HUD. */
#define SWAP_WITH_DAMAGE(name)                                                                                         \
    HOOK_EXPORT EGLBoolean name(void *display, void *surface, const int *rectangles, int count)                        \
    {                                                                                                                  \
        GlPresent present = gl_present_begin(&gl_egl_platform, display, (uintptr_t)surface);                           \
        return presented(GL_ENTER(name)(display, surface, rectangles, present.has_hud && count > 0 ? 0 : count),       \
                         present);                                                                                     \
    }
SWAP_WITH_DAMAGE(eglSwapBuffersWithDamageKHR)
SWAP_WITH_DAMAGE(eglSwapBuffersWithDamageEXT)

HOOK_EXPORT EGLBoolean eglBindTexImage(void *display, void *surface, int buffer)
{
    gl_frame_uses_foreign_image("eglBindTexImage");
    EGLBoolean done = GL_ENTER(eglBindTexImage)(display, surface, buffer);
    gl_lookup_leave();
    return done;
}

HOOK_EXPORT GlFunction *eglGetProcAddress(const char *name)
{
    GlFunction *found = GL_ENTER(eglGetProcAddress)(name);
    return gl_lookup_leave() ? gl_lookup_wrap(name, found) : found;
}

GlEntry gl_egl_entries[] = {
    GL_ENTRY(eglSwapBuffers),
    GL_ENTRY(eglMakeCurrent),
    GL_ENTRY(eglSwapBuffersWithDamageKHR),
    GL_ENTRY(eglSwapBuffersWithDamageEXT),
    GL_ENTRY(eglGetProcAddress),
    GL_ENTRY(eglGetDisplay),
    GL_ENTRY(eglGetPlatformDisplay),
    GL_ENTRY(eglGetPlatformDisplayEXT),
    GL_ENTRY(eglInitialize),
    GL_ENTRY(eglTerminate),
    GL_ENTRY(eglCreateContext),
    GL_ENTRY(eglDestroyContext),
    GL_ENTRY(eglReleaseThread),
    GL_ENTRY(eglCreateWindowSurface),
    GL_ENTRY(eglCreatePlatformWindowSurface),
    GL_ENTRY(eglCreatePlatformWindowSurfaceEXT),
    GL_ENTRY(eglCreatePbufferSurface),
    GL_ENTRY(eglDestroySurface),
    GL_ENTRY(eglBindTexImage),
    {0},
};

/* Contexts that share must agree on these two, and on nothing else. */
static int desktop_attribute(int name)
{
    if (name == EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT ||
        name == EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY)
        return EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY;
    return name == EGL_CONTEXT_OPENGL_NO_ERROR_KHR ? name : EGL_NONE;
}

static void *create(const GlContext *like, bool desktop)
{
    int list[GL_ATTRIBUTE_LIMIT + 1];
    size_t count = 0;
    for (size_t i = 0; i < like->attribute_count; i += 2) {
        list[count] =
            desktop && (like->flavour & ON_EMBEDDED) ? desktop_attribute(like->attributes[i]) : like->attributes[i];
        list[count + 1] = like->attributes[i + 1];
        count += list[count] == EGL_NONE ? 0 : 2;
    }
    list[count] = EGL_NONE;
    unsigned their_api = GL_SYSTEM(eglQueryAPI)();
    void *handle = NULL;
    if (GL_SYSTEM(eglBindAPI)(desktop ? EGL_OPENGL_API : EGL_OPENGL_ES_API))
        handle = GL_SYSTEM(eglCreateContext)(like->display, like->config, like->handle, list);
    GL_SYSTEM(eglBindAPI)(their_api);
    return handle;
}

static void destroy(const GlContext *like, void *handle)
{
    GL_SYSTEM(eglDestroyContext)(like->display, handle);
}

static bool bind_to(const GlContext *like, void *handle, const GlWindow *draw, const GlWindow *read)
{
    return GL_SYSTEM(eglMakeCurrent)(like->display, draw ? (void *)draw->handle : NULL,
                                     read ? (void *)read->handle : NULL, handle);
}

static bool measure(const GlWindow *window, int *width, int *height)
{
    __typeof__(eglQuerySurface) *query = GL_SYSTEM(eglQuerySurface);
    return query(window->display, (void *)window->handle, EGL_WIDTH, width) &&
           query(window->display, (void *)window->handle, EGL_HEIGHT, height) && *width > 0 && *height > 0;
}

const GlPlatform gl_egl_platform = {create, destroy, bind_to, measure};
