/* The GLX hooks. GL/glx.h would bring its own OpenGL types, so the little that is needed of it is declared here. */
#include "capture/gl/frame.h"
#include "capture/gl/lookup.h"
#include "capture/gl/x_font.h"

#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <stdlib.h>

enum {
    GLX_RGBA_TYPE = 0x8014,
    GLX_WIDTH = 0x801D,
    GLX_HEIGHT = 0x801E,
    GLX_CONTEXT_MAJOR_VERSION = 0x2091,
    GLX_CONTEXT_MINOR_VERSION = 0x2092,
    GLX_CONTEXT_FLAGS = 0x2094,
    GLX_CONTEXT_PROFILE_MASK = 0x9126,
    GLX_CONTEXT_FORWARD_COMPATIBLE_BIT = 2,
    GLX_CONTEXT_ROBUST_ACCESS_BIT = 4,
};

void glXQueryDrawable(Display *display, XID drawable, int attribute, unsigned *value);

static GlContext describe(Display *display, void *handle, void *config)
{
    return (GlContext){
        .platform = &gl_glx_platform, .display = display, .handle = handle, .config = config, .info = {.major = 1}};
}

HOOK_EXPORT void *glXCreateContext(Display *display, XVisualInfo *visual, void *share, Bool direct)
{
    bool wanted = gl_context_wanted();
    void *handle = GL_ENTER(glXCreateContext)(display, visual, share, direct);
    XVisualInfo *copy = gl_lookup_leave() && wanted && handle ? gl_tracking_alloc(sizeof *copy) : NULL;
    if (copy) {
        *copy = *visual;
        GlContext like = describe(display, handle, copy);
        like.owns_config = true;
        gl_context_created(&like, share);
    }
    return handle;
}

#define CREATE_FROM_CONFIG(name)                                                                                       \
    HOOK_EXPORT void *name(Display *display, void *config, int type, void *share, Bool direct)                         \
    {                                                                                                                  \
        bool wanted = gl_context_wanted();                                                                             \
        GlContext like = describe(display, GL_ENTER(name)(display, config, type, share, direct), config);              \
        if (gl_lookup_leave() && wanted && like.handle)                                                                \
            gl_context_created(&like, share);                                                                          \
        return like.handle;                                                                                            \
    }
CREATE_FROM_CONFIG(glXCreateNewContext)
CREATE_FROM_CONFIG(glXCreateContextWithConfigSGIX)

HOOK_EXPORT void *glXCreateContextAttribsARB(Display *display, void *config, void *share, Bool direct, const int *list)
{
    bool wanted = gl_context_wanted();
    void *handle = GL_ENTER(glXCreateContextAttribsARB)(display, config, share, direct, list);
    if (!gl_lookup_leave() || !wanted || !handle)
        return handle;
    GlContext like = describe(display, handle, config);
    gl_context_keep_attributes(&like, list, None);
    int flags = gl_context_attribute(&like, GLX_CONTEXT_FLAGS, 0);
    like.info.major = gl_context_attribute(&like, GLX_CONTEXT_MAJOR_VERSION, 1);
    like.info.minor = gl_context_attribute(&like, GLX_CONTEXT_MINOR_VERSION, 0);
    like.info.forward_compatible = flags & GLX_CONTEXT_FORWARD_COMPATIBLE_BIT;
    like.info.robust = flags & GLX_CONTEXT_ROBUST_ACCESS_BIT;
    gl_context_created(&like, share);
    return handle;
}

/* Told first, because another thread may be given the same handle as soon as the driver has freed it. */
HOOK_EXPORT void glXDestroyContext(Display *display, void *handle)
{
    if (handle && !gl_thread.depth)
        gl_context_destroyed(&gl_glx_platform, display, handle);
    GL_ENTER(glXDestroyContext)(display, handle);
    gl_lookup_leave();
}

/* From Xlibint.h, which brings much else. */
typedef int CloseFunction(Display *display, XExtCodes *codes);
CloseFunction *XESetCloseDisplay(Display *display, int extension, CloseFunction *function);

static Display *_Atomic watched;

static int on_close(Display *display, XExtCodes *codes)
{
    (void)codes;
    watched = NULL;
    gl_context_destroyed(&gl_glx_platform, display, NULL);
    return 0;
}

/* A frame that ends at exit() must know if its context has gone with the display. Xlib calls the latest function
 * first, so GLX still works in ours. */
static void watch_closing(Display *display)
{
    if (session_boundary() != BOUNDARY_EXIT || atomic_exchange(&watched, display) == display)
        return;
    XExtCodes *codes = GL_SYSTEM(XAddExtension)(display);
    if (codes)
        GL_SYSTEM(XESetCloseDisplay)(display, codes->extension, on_close);
}

static Bool bound(Bool done, Display *display, XID draw, XID read, void *handle)
{
    if (!gl_lookup_leave())
        return done;
    if (done)
        gl_context_bound(&gl_glx_platform, display, handle, draw, read);
    else
        gl_context_not_left();
    if (done && handle)
        watch_closing(display);
    return done;
}

HOOK_EXPORT Bool glXMakeCurrent(Display *display, XID drawable, void *handle)
{
    gl_context_leaving(&gl_glx_platform, handle, drawable, drawable);
    return bound(GL_ENTER(glXMakeCurrent)(display, drawable, handle), display, drawable, drawable, handle);
}

HOOK_EXPORT Bool glXMakeContextCurrent(Display *display, XID draw, XID read, void *handle)
{
    gl_context_leaving(&gl_glx_platform, handle, draw, read);
    return bound(GL_ENTER(glXMakeContextCurrent)(display, draw, read, handle), display, draw, read, handle);
}

HOOK_EXPORT Bool glXMakeCurrentReadSGI(Display *display, XID draw, XID read, void *handle)
{
    gl_context_leaving(&gl_glx_platform, handle, draw, read);
    return bound(GL_ENTER(glXMakeCurrentReadSGI)(display, draw, read, handle), display, draw, read, handle);
}

static XID created(XID drawable, Display *display, XID window)
{
    if (gl_lookup_leave() && drawable)
        gl_window_created(&gl_glx_platform, display, drawable, window, !window);
    return drawable;
}

HOOK_EXPORT XID glXCreateWindow(Display *display, void *config, XID window, const int *list)
{
    return created(GL_ENTER(glXCreateWindow)(display, config, window, list), display, window);
}

HOOK_EXPORT XID glXCreatePbuffer(Display *display, void *config, const int *list)
{
    return created(GL_ENTER(glXCreatePbuffer)(display, config, list), display, None);
}

HOOK_EXPORT XID glXCreatePixmap(Display *display, void *config, XID pixmap, const int *list)
{
    return created(GL_ENTER(glXCreatePixmap)(display, config, pixmap, list), display, None);
}

#define DESTROY_DRAWABLE(name)                                                                                         \
    HOOK_EXPORT void name(Display *display, XID drawable)                                                              \
    {                                                                                                                  \
        GL_ENTER(name)(display, drawable);                                                                             \
        if (gl_lookup_leave())                                                                                         \
            gl_window_destroyed(&gl_glx_platform, drawable);                                                           \
    }
DESTROY_DRAWABLE(glXDestroyWindow)
DESTROY_DRAWABLE(glXDestroyPbuffer)
DESTROY_DRAWABLE(glXDestroyPixmap)

HOOK_EXPORT void glXSwapBuffers(Display *display, XID drawable)
{
    GlPresent present = gl_present_begin(&gl_glx_platform, display, drawable);
    GL_ENTER(glXSwapBuffers)(display, drawable);
    gl_lookup_leave();
    gl_present_end(present);
}

HOOK_EXPORT int64_t glXSwapBuffersMscOML(Display *display, XID drawable, int64_t target, int64_t divisor, int64_t rest)
{
    GlPresent present = gl_present_begin(&gl_glx_platform, display, drawable);
    int64_t count = GL_ENTER(glXSwapBuffersMscOML)(display, drawable, target, divisor, rest);
    gl_lookup_leave();
    gl_present_end(present);
    return count;
}

HOOK_EXPORT void glXUseXFont(Font font, int first, int count, int base)
{
    gl_x_font_before();
    GL_ENTER(glXUseXFont)(font, first, count, base);
    if (gl_lookup_leave())
        gl_x_font_after(font, first, count, base);
}

HOOK_EXPORT void glXBindTexImageEXT(Display *display, XID drawable, int buffer, const int *list)
{
    gl_frame_uses_foreign_image("glXBindTexImageEXT");
    GL_ENTER(glXBindTexImageEXT)(display, drawable, buffer, list);
    gl_lookup_leave();
}

#define GET_PROC_ADDRESS(name)                                                                                         \
    HOOK_EXPORT GlFunction *name(const char *function)                                                                 \
    {                                                                                                                  \
        GlFunction *found = GL_ENTER(name)(function);                                                                  \
        return gl_lookup_leave() ? gl_lookup_wrap(function, found) : found;                                            \
    }
GET_PROC_ADDRESS(glXGetProcAddress)
GET_PROC_ADDRESS(glXGetProcAddressARB)

/* A program's first call, which is one of these, starts the driver; and Zink then starts Vulkan. */
#define STARTS_DRIVER(type, name, parameters, ...)                                                                     \
    HOOK_EXPORT type name parameters                                                                                   \
    {                                                                                                                  \
        type result = GL_ENTER(name)(__VA_ARGS__);                                                                     \
        gl_lookup_leave();                                                                                             \
        return result;                                                                                                 \
    }
STARTS_DRIVER(void *, glXChooseVisual, (Display * display, int screen, int *list), display, screen, list)
STARTS_DRIVER(void *, glXChooseFBConfig, (Display * display, int screen, const int *list, int *count), display, screen,
              list, count)
STARTS_DRIVER(void *, glXGetFBConfigs, (Display * display, int screen, int *count), display, screen, count)
STARTS_DRIVER(int, glXGetConfig, (Display * display, void *visual, int name, int *value), display, visual, name, value)
STARTS_DRIVER(void *, glXQueryExtensionsString, (Display * display, int screen), display, screen)
STARTS_DRIVER(void *, glXQueryServerString, (Display * display, int screen, int name), display, screen, name)

GlEntry gl_glx_entries[] = {
    GL_ENTRY(glXSwapBuffers),
    GL_ENTRY(glXMakeCurrent),
    GL_ENTRY(glXMakeContextCurrent),
    GL_ENTRY(glXMakeCurrentReadSGI),
    GL_ENTRY(glXSwapBuffersMscOML),
    GL_ENTRY(glXGetProcAddress),
    GL_ENTRY(glXGetProcAddressARB),
    GL_ENTRY(glXCreateContext),
    GL_ENTRY(glXCreateNewContext),
    GL_ENTRY(glXCreateContextWithConfigSGIX),
    GL_ENTRY(glXCreateContextAttribsARB),
    GL_ENTRY(glXDestroyContext),
    GL_ENTRY(glXCreateWindow),
    GL_ENTRY(glXCreatePbuffer),
    GL_ENTRY(glXCreatePixmap),
    GL_ENTRY(glXDestroyWindow),
    GL_ENTRY(glXDestroyPbuffer),
    GL_ENTRY(glXDestroyPixmap),
    GL_ENTRY(glXUseXFont),
    GL_ENTRY(glXBindTexImageEXT),
    GL_ENTRY(glXChooseVisual),
    GL_ENTRY(glXChooseFBConfig),
    GL_ENTRY(glXGetFBConfigs),
    GL_ENTRY(glXGetConfig),
    GL_ENTRY(glXQueryExtensionsString),
    GL_ENTRY(glXQueryServerString),
    {0},
};

/* Xlib's default error handler ends the program, and there is one handler for the whole process. So for the length of
 * our own requests it is ours, and passes on what other threads provoke. */
static pthread_mutex_t trap_lock = PTHREAD_MUTEX_INITIALIZER;
static XErrorHandler their_handler;
static HOOK_THREAD_LOCAL bool trapping;

static int on_error(Display *display, XErrorEvent *error)
{
    return trapping ? 0 : their_handler(display, error);
}

static void trap_begin(Display *display)
{
    GL_SYSTEM(XSync)(display, False);
    pthread_mutex_lock(&trap_lock);
    trapping = true;
    their_handler = GL_SYSTEM(XSetErrorHandler)(on_error);
}

static void trap_end(Display *display)
{
    GL_SYSTEM(XSync)(display, False);
    GL_SYSTEM(XSetErrorHandler)(their_handler);
    trapping = false;
    pthread_mutex_unlock(&trap_lock);
}

static void *create_with_attributes(const GlContext *like, bool desktop)
{
    int list[GL_ATTRIBUTE_LIMIT + 1] = {None};
    bool other_api = desktop && (like->flavour & ON_EMBEDDED);
    for (size_t i = 0, count = 0; i < like->attribute_count; i += 2) {
        int name = like->attributes[i];
        if (other_api && (name == GLX_CONTEXT_MAJOR_VERSION || name == GLX_CONTEXT_MINOR_VERSION ||
                          name == GLX_CONTEXT_PROFILE_MASK))
            continue;
        list[count++] = name;
        list[count++] = like->attributes[i + 1];
    }
    return GL_SYSTEM(glXCreateContextAttribsARB)(like->display, like->config, like->handle, True, list);
}

static void *create(const GlContext *like, bool desktop)
{
    trap_begin(like->display);
    void *handle;
    if (like->has_attributes)
        handle = create_with_attributes(like, desktop);
    else if (like->owns_config)
        handle = GL_SYSTEM(glXCreateContext)(like->display, like->config, like->handle, True);
    else
        handle = GL_SYSTEM(glXCreateNewContext)(like->display, like->config, GLX_RGBA_TYPE, like->handle, True);
    trap_end(like->display);
    return handle;
}

static void destroy(const GlContext *like, void *handle)
{
    GL_SYSTEM(glXDestroyContext)(like->display, handle);
}

static bool bind_to(const GlContext *like, void *handle, const GlWindow *draw, const GlWindow *read)
{
    trap_begin(like->display);
    XID draw_handle = draw ? draw->handle : None, read_handle = read ? read->handle : None;
    bool done = GL_SYSTEM(glXMakeContextCurrent)(like->display, draw_handle, read_handle, handle);
    trap_end(like->display);
    return done;
}

static bool measure(const GlWindow *window, int *width, int *height)
{
    unsigned size[2] = {0}, unused;
    trap_begin(window->display);
    if (window->native) {
        GL_SYSTEM(XGetGeometry)
        (window->display, window->native, &(Window){0}, &(int){0}, &(int){0}, &size[0], &size[1], &unused, &unused);
    } else {
        GL_SYSTEM(glXQueryDrawable)(window->display, window->handle, GLX_WIDTH, &size[0]);
        GL_SYSTEM(glXQueryDrawable)(window->display, window->handle, GLX_HEIGHT, &size[1]);
    }
    trap_end(window->display);
    *width = (int)size[0];
    *height = (int)size[1];
    return size[0] && size[1];
}

const GlPlatform gl_glx_platform = {create, destroy, bind_to, measure};
