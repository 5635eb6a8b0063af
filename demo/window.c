#include "demo/window.h"

#include "demo/demo.h"

#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <epoxy/egl.h>

static Display *x11;
static EGLDisplay display;
static EGLSurface surface;

static bool initialize(EGLenum platform, void *native)
{
    display = eglGetPlatformDisplayEXT(platform, native, NULL);
    return display != EGL_NO_DISPLAY && eglInitialize(display, NULL, NULL);
}

static bool initialize_headless(void)
{
    EGLDeviceEXT device;
    EGLint count = 0;
    if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device") && eglQueryDevicesEXT(1, &device, &count) &&
        count > 0 && initialize(EGL_PLATFORM_DEVICE_EXT, device))
        return true;
    return initialize(EGL_PLATFORM_SURFACELESS_MESA, NULL);
}

/* EGL sorts deeper colours first. */
static EGLConfig choose_config(void)
{
    const EGLint wanted[] = {
        EGL_SURFACE_TYPE, x11 ? EGL_WINDOW_BIT : EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_NONE,
    };
    EGLConfig configs[256];
    EGLint count = 0;
    eglChooseConfig(display, wanted, configs, 256, &count);
    for (EGLint i = 0; i < count; i++) {
        EGLint red = 0;
        if (eglGetConfigAttrib(display, configs[i], EGL_RED_SIZE, &red) && red == 8)
            return configs[i];
    }
    demo_fail("the driver has no 8-bit format for desktop OpenGL; install Mesa (libgl1-mesa-dri)");
}

static Window create_window(EGLConfig config)
{
    EGLint id = 0;
    int count = 0;
    eglGetConfigAttrib(display, config, EGL_NATIVE_VISUAL_ID, &id);
    XVisualInfo *visual = XGetVisualInfo(x11, VisualIDMask, &(XVisualInfo){.visualid = id}, &count);
    if (!visual)
        demo_fail("the X server lacks the driver's visual; unset DISPLAY to run with no window");
    Window root = DefaultRootWindow(x11);
    XSetWindowAttributes attributes = {.colormap = XCreateColormap(x11, root, visual->visual, AllocNone)};
    Window window = XCreateWindow(x11, root, 0, 0, DEMO_WIDTH, DEMO_HEIGHT, 0, visual->depth, InputOutput,
                                  visual->visual, CWColormap | CWBorderPixel, &attributes);
    XFree(visual);

    XSizeHints fixed = {.flags = PMinSize | PMaxSize};
    fixed.min_width = fixed.max_width = DEMO_WIDTH;
    fixed.min_height = fixed.max_height = DEMO_HEIGHT;
    XSetWMNormalHints(x11, window, &fixed);
    XSetWMProtocols(x11, window, &(Atom){XInternAtom(x11, "WM_DELETE_WINDOW", False)}, 1);
    XStoreName(x11, window, "frame2c demo");
    XMapWindow(x11, window);
    return window;
}

bool window_open(void)
{
    x11 = XOpenDisplay(NULL);
    if (x11 && !initialize(EGL_PLATFORM_X11_EXT, x11))
        x11 = NULL;
    if (!x11 && !initialize_headless())
        demo_fail("EGL found no driver; install Mesa (libegl-mesa0 and libgl1-mesa-dri)");

    EGLConfig config = choose_config();
    const EGLint size[] = {EGL_WIDTH, DEMO_WIDTH, EGL_HEIGHT, DEMO_HEIGHT, EGL_NONE};
    surface = x11 ? eglCreateWindowSurface(display, config, create_window(config), NULL)
                  : eglCreatePbufferSurface(display, config, size);

    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    eglBindAPI(EGL_OPENGL_API);
    EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, version);
    if (!surface || !context || !eglMakeCurrent(display, surface, surface, context))
        demo_fail("the driver has no OpenGL 3.3; set LIBGL_ALWAYS_SOFTWARE=1 to use Mesa's software renderer");
    return x11 != NULL;
}

bool window_present(void)
{
    XEvent event;
    return eglSwapBuffers(display, surface) && !(x11 && XCheckTypedEvent(x11, ClientMessage, &event));
}
