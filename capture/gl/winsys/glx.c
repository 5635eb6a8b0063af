#include "capture/gl/winsys/glx.h"

#include "capture/core/session.h"
#include "capture/gl/driver/glx.h"
#include "capture/gl/driver/libraries.h"
#include "capture/gl/driver/memory.h"
#include "capture/gl/record/waits.h"
#include "capture/gl/track/contexts.h"
#include "capture/gl/winsys/frame.h"
#include "capture/gl/winsys/images.h"
#include "capture/gl/winsys/lifetime.h"
#include "capture/gl/winsys/no_error.h"
#include "capture/gl/winsys/present.h"
#include "capture/gl/winsys/x_font.h"

#include <X11/Xlib.h>
#include <X11/Xutil.h>

#define NEXT(function) GL_ENTER(gl_glx_hooks, function)

static GlContext describe(Display *display, void *handle, void *config)
{
    return (GlContext){
        .platform = &gl_glx_platform, .display = display, .handle = handle, .config = config, .info = {.major = 1}};
}

void *glXCreateContext(Display *display, XVisualInfo *visual, void *share, Bool direct)
{
    bool wanted = gl_lifetime_is_wanted();
    void *handle = NEXT(glXCreateContext)(display, visual, share, direct);
    XVisualInfo *copy = gl_hooks_leave() && wanted && handle ? gl_memory_for_tracking(sizeof *copy) : NULL;
    if (copy) {
        *copy = *visual;
        GlContext like = describe(display, handle, copy);
        like.owns_config = true;
        gl_lifetime_context_created(&like, share);
    }
    return handle;
}

#define CREATE_FROM_CONFIG(name)                                                                                       \
    void *name(Display *display, void *config, int type, void *share, Bool direct)                                     \
    {                                                                                                                  \
        bool wanted = gl_lifetime_is_wanted();                                                                         \
        GlContext like = describe(display, NEXT(name)(display, config, type, share, direct), config);                  \
        if (gl_hooks_leave() && wanted && like.handle)                                                                 \
            gl_lifetime_context_created(&like, share);                                                                 \
        return like.handle;                                                                                            \
    }
CREATE_FROM_CONFIG(glXCreateNewContext)
CREATE_FROM_CONFIG(glXCreateContextWithConfigSGIX)

void *glXCreateContextAttribsARB(Display *display, void *config, void *share, Bool direct, const int *list)
{
    bool wanted = gl_lifetime_is_wanted();
    GlContext like = describe(display, NULL, config);
    gl_context_keep_attributes(&like, list, None);
    list = wanted ? gl_no_error_withhold(&like, list) : list;
    void *handle = like.handle = NEXT(glXCreateContextAttribsARB)(display, config, share, direct, list);
    if (!gl_hooks_leave() || !wanted || !handle)
        return handle;
    int flags = gl_context_attribute(&like, GLX_CONTEXT_FLAGS, 0);
    like.info.major = gl_context_attribute(&like, GLX_CONTEXT_MAJOR_VERSION, 1);
    like.info.minor = gl_context_attribute(&like, GLX_CONTEXT_MINOR_VERSION, 0);
    like.info.forward_compatible = flags & GLX_CONTEXT_FORWARD_COMPATIBLE_BIT;
    like.info.robust = flags & GLX_CONTEXT_ROBUST_ACCESS_BIT;
    gl_lifetime_context_created(&like, share);
    return handle;
}

/* The context is removed before the driver's call, because another thread may be given the same handle as soon as the
 * driver has freed it. */
void glXDestroyContext(Display *display, void *handle)
{
    if (handle && !gl_thread.depth)
        gl_lifetime_destroy_context(&gl_glx_platform, display, handle);
    NEXT(glXDestroyContext)(display, handle);
    gl_hooks_leave();
}

/* From Xlibint.h, which brings much else. */
typedef int CloseFunction(Display *display, XExtCodes *codes);
CloseFunction *XESetCloseDisplay(Display *display, int extension, CloseFunction *function);

static Display *_Atomic watched;

static int on_close(Display *display, XExtCodes *codes)
{
    (void)codes;
    watched = NULL;
    gl_lifetime_destroy_context(&gl_glx_platform, display, NULL);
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
    if (!gl_hooks_leave())
        return done;
    if (done)
        gl_lifetime_bound(&gl_glx_platform, display, handle, draw, read);
    else
        gl_lifetime_bind_failed();
    if (done && handle)
        watch_closing(display);
    return done;
}

Bool glXMakeCurrent(Display *display, XID drawable, void *handle)
{
    gl_lifetime_before_bind(&gl_glx_platform, handle, drawable, drawable);
    return bound(NEXT(glXMakeCurrent)(display, drawable, handle), display, drawable, drawable, handle);
}

Bool glXMakeContextCurrent(Display *display, XID draw, XID read, void *handle)
{
    gl_lifetime_before_bind(&gl_glx_platform, handle, draw, read);
    return bound(NEXT(glXMakeContextCurrent)(display, draw, read, handle), display, draw, read, handle);
}

Bool glXMakeCurrentReadSGI(Display *display, XID draw, XID read, void *handle)
{
    gl_lifetime_before_bind(&gl_glx_platform, handle, draw, read);
    return bound(NEXT(glXMakeCurrentReadSGI)(display, draw, read, handle), display, draw, read, handle);
}

static XID created(XID drawable, Display *display, XID window)
{
    if (gl_hooks_leave() && drawable)
        gl_contexts_add_window(&gl_glx_platform, display, drawable, window, !window);
    return drawable;
}

XID glXCreateWindow(Display *display, void *config, XID window, const int *list)
{
    return created(NEXT(glXCreateWindow)(display, config, window, list), display, window);
}

XID glXCreatePbuffer(Display *display, void *config, const int *list)
{
    return created(NEXT(glXCreatePbuffer)(display, config, list), display, None);
}

XID glXCreatePixmap(Display *display, void *config, XID pixmap, const int *list)
{
    return created(NEXT(glXCreatePixmap)(display, config, pixmap, list), display, None);
}

#define DESTROY_DRAWABLE(name)                                                                                         \
    void name(Display *display, XID drawable)                                                                          \
    {                                                                                                                  \
        NEXT(name)(display, drawable);                                                                                 \
        if (gl_hooks_leave())                                                                                          \
            gl_lifetime_destroy_window(&gl_glx_platform, drawable);                                                    \
    }
DESTROY_DRAWABLE(glXDestroyWindow)
DESTROY_DRAWABLE(glXDestroyPbuffer)
DESTROY_DRAWABLE(glXDestroyPixmap)

void glXSwapBuffers(Display *display, XID drawable)
{
    GlPresent present = gl_present_begin(&gl_glx_platform, display, drawable);
    NEXT(glXSwapBuffers)(display, drawable);
    gl_hooks_leave();
    gl_present_end(present);
}

int64_t glXSwapBuffersMscOML(Display *display, XID drawable, int64_t target, int64_t divisor, int64_t rest)
{
    GlPresent present = gl_present_begin(&gl_glx_platform, display, drawable);
    int64_t count = NEXT(glXSwapBuffersMscOML)(display, drawable, target, divisor, rest);
    gl_hooks_leave();
    gl_present_end(present);
    return count;
}

void glXUseXFont(Font font, int first, int count, int base)
{
    gl_x_font_before();
    NEXT(glXUseXFont)(font, first, count, base);
    if (gl_hooks_leave())
        gl_x_font_after(font, first, count, base);
}

void glXBindTexImageEXT(Display *display, XID drawable, int buffer, const int *list)
{
    NEXT(glXBindTexImageEXT)(display, drawable, buffer, list);
    if (!gl_hooks_leave() || !gl_context_open_capture || !gl_thread.context)
        return;
    unsigned target = 0;
    GL_SYSTEM(glXQueryDrawable)(display, drawable, GLX_TEXTURE_TARGET, &target);
    gl_winsys_images_drawable_bound(target == GLX_TEXTURE_RECTANGLE ? GL_TEXTURE_RECTANGLE : GL_TEXTURE_2D);
}

void glXWaitGL(void)
{
    gl_frame_before_foreign_flush();
    NEXT(glXWaitGL)();
    if (gl_hooks_leave())
        gl_waits_note_left_out();
}

/* A program's first call, which is one of these, starts the driver; and Zink then starts Vulkan. */
#define STARTS_DRIVER(type, name, parameters, ...)                                                                     \
    type name parameters                                                                                               \
    {                                                                                                                  \
        type result = NEXT(name)(__VA_ARGS__);                                                                         \
        gl_hooks_leave();                                                                                              \
        return result;                                                                                                 \
    }
STARTS_DRIVER(void *, glXChooseVisual, (Display * display, int screen, int *list), display, screen, list)
STARTS_DRIVER(void *, glXChooseFBConfig, (Display * display, int screen, const int *list, int *count), display, screen,
              list, count)
STARTS_DRIVER(void *, glXGetFBConfigs, (Display * display, int screen, int *count), display, screen, count)
STARTS_DRIVER(int, glXGetConfig, (Display * display, void *visual, int name, int *value), display, visual, name, value)
STARTS_DRIVER(void *, glXQueryExtensionsString, (Display * display, int screen), display, screen)
STARTS_DRIVER(void *, glXQueryServerString, (Display * display, int screen, int name), display, screen, name)

GlWinsysHook gl_glx_hooks[] = {
    GL_WINSYS_HOOK(glXSwapBuffers),
    GL_WINSYS_HOOK(glXMakeCurrent),
    GL_WINSYS_HOOK(glXMakeContextCurrent),
    GL_WINSYS_HOOK(glXMakeCurrentReadSGI),
    GL_WINSYS_HOOK(glXSwapBuffersMscOML),
    GL_WINSYS_HOOK(glXCreateContext),
    GL_WINSYS_HOOK(glXCreateNewContext),
    GL_WINSYS_HOOK(glXCreateContextWithConfigSGIX),
    GL_WINSYS_HOOK(glXCreateContextAttribsARB),
    GL_WINSYS_HOOK(glXDestroyContext),
    GL_WINSYS_HOOK(glXCreateWindow),
    GL_WINSYS_HOOK(glXCreatePbuffer),
    GL_WINSYS_HOOK(glXCreatePixmap),
    GL_WINSYS_HOOK(glXDestroyWindow),
    GL_WINSYS_HOOK(glXDestroyPbuffer),
    GL_WINSYS_HOOK(glXDestroyPixmap),
    GL_WINSYS_HOOK(glXUseXFont),
    GL_WINSYS_HOOK(glXBindTexImageEXT),
    GL_WINSYS_HOOK(glXWaitGL),
    GL_WINSYS_HOOK(glXChooseVisual),
    GL_WINSYS_HOOK(glXChooseFBConfig),
    GL_WINSYS_HOOK(glXGetFBConfigs),
    GL_WINSYS_HOOK(glXGetConfig),
    GL_WINSYS_HOOK(glXQueryExtensionsString),
    GL_WINSYS_HOOK(glXQueryServerString),
    {0},
};
