#include "os/window.h"

#include "os/base.h"

#include <stdio.h>

#ifdef HARNESS_X11

#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <X11/keysym.h>

static Display *display;
static Window window;
static Atom close_request;

bool harness_window_open(void)
{
    display = XOpenDisplay(NULL);
    if (display && DefaultVisual(display, DefaultScreen(display))->red_mask != 0xff0000)
        harness_fail("the display is not 24-bit RGB; use --headless with --screenshot");
    return display;
}

static void create(unsigned width, unsigned height)
{
    window = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, width, height, 0, 0, 0);
    XStoreName(display, window, "frame2c replay");
    XSelectInput(display, window, KeyPressMask);
    close_request = XInternAtom(display, "WM_DELETE_WINDOW", False);
    XSetWMProtocols(display, window, &close_request, 1);
    XMapWindow(display, window);
}

static bool stays_open(void)
{
    while (XPending(display)) {
        XEvent event;
        XNextEvent(display, &event);
        if ((event.type == ClientMessage && (Atom)event.xclient.data.l[0] == close_request) ||
            (event.type == KeyPress && XLookupKeysym(&event.xkey, 0) == XK_Escape))
            return false;
    }
    return true;
}

bool harness_window_show(unsigned width, unsigned height, const uint8_t *rgba)
{
    if (!window)
        create(width, height);
    uint32_t *pixels = harness_allocate((size_t)width * height * sizeof *pixels);
    for (size_t i = 0; i < (size_t)width * height; i++, rgba += 4)
        pixels[i] = (uint32_t)rgba[0] << 16 | (uint32_t)rgba[1] << 8 | rgba[2];
    int screen = DefaultScreen(display);
    XImage *image = XCreateImage(display, DefaultVisual(display, screen), (unsigned)DefaultDepth(display, screen),
                                 ZPixmap, 0, (char *)pixels, width, height, 32, 0);
    XPutImage(display, window, DefaultGC(display, screen), image, 0, 0, 0, 0, width, height);
    XDestroyImage(image);
    return stays_open();
}

void harness_window_close(void)
{
    XCloseDisplay(display);
}

#else

bool harness_window_open(void)
{
    fputs("replay: built without X11, so headless; for a window, install libx11-dev and set up the build again\n",
          stderr);
    return false;
}

bool harness_window_show(unsigned width, unsigned height, const uint8_t *rgba)
{
    (void)width;
    (void)height;
    (void)rgba;
    return false;
}

void harness_window_close(void)
{
}

#endif
