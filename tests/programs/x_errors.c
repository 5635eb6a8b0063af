/* Has an X error handler, which must stay in place at all times, hear of the program's own errors, and of no others. */
#include "tests/kit/gl.h"

#include <X11/Xlibint.h>
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

static int count_error(Display *display, XErrorEvent *error)
{
    (void)display;
    printf("error %d of request %d\n", error->error_code, error->request_code);
    return 0;
}

/* Xlib calls this after each request. The driver has handlers of its own, which are not ours to forbid. */
static int check_handler(Display *display)
{
    (void)display;
    Dl_info owner;
    KIT_CHECK(dladdr((void *)_XErrorFunction, &owner) && !strstr(owner.dli_fname, "libframe2c"));
    return 0;
}

int main(int argc, char **argv)
{
    kit_gl_open(argc, argv, (KitCase){0});
    Display *display = kit_display();
    XSetErrorHandler(count_error);
    XSetAfterFunction(display, check_handler);
    for (int frame = 1; kit_wants_frame(frame, KIT_FRAMES); frame++) {
        glClear(GL_COLOR_BUFFER_BIT);
        /* This error is still on its way as the hook makes its requests. */
        XMapWindow(display, 1);
        kit_present(kit.window);
    }

    /* The HUD finds its window gone, as it puts back what it covered. */
    XDestroyWindow(display, kit.window.x11);
    kit_make_current((KitWindow){0}, NULL);
    XSync(display, False);
    return 0;
}
