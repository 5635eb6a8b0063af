#include "capture/gl/driver/x_errors.h"

#include "capture/gl/driver/libraries.h"

#include <string.h>

static bool is_of_glx(const Display *display, int opcode)
{
    for (const _XExtension *extension = display->ext_procs; extension; extension = extension->next)
        if (extension->codes.major_opcode == opcode && extension->name)
            return strcmp(extension->name, "GLX") == 0 || strcmp(extension->name, "NV-GLX") == 0;
    return false;
}

static bool is_later(unsigned long request, unsigned long other)
{
    return (long)(request - other) > 0;
}

/* Xlib has just made the error's request the last one read. */
static Bool take_error(Display *display, xReply *reply, char *bytes, int size, XPointer user)
{
    (void)bytes;
    (void)size;
    const GlXErrorTrap *trap = (const GlXErrorTrap *)user;
    const xError *error = &reply->error;
    if (error->type != X_Error || is_later(trap->first_request, LastKnownRequestProcessed(display)))
        return False;
    if (error->resourceID && (error->resourceID == trap->drawables[0] || error->resourceID == trap->drawables[1]))
        return True;
    return is_of_glx(display, error->majorCode) && pthread_equal(trap->thread, pthread_self());
}

void gl_x_errors_begin(GlXErrorTrap *trap, Display *display, XID drawable, XID other_drawable)
{
    *trap = (GlXErrorTrap){.display = display, .drawables = {drawable, other_drawable}, .thread = pthread_self()};
    /* GLX gives the errors that it finds by itself the number of the last request, which must not be the program's. */
    GL_SYSTEM(XNoOp)(display);
    LockDisplay(display);
    trap->first_request = NextRequest(display) - 1;
    trap->handler = (_XAsyncHandler){.next = display->async_handlers, .handler = take_error, .data = (XPointer)trap};
    display->async_handlers = &trap->handler;
    UnlockDisplay(display);
}

void gl_x_errors_end(GlXErrorTrap *trap)
{
    Display *display = trap->display;
    LockDisplay(display);
    unsigned long last = NextRequest(display) - 1;
    bool is_unanswered = last != trap->first_request && is_later(last, LastKnownRequestProcessed(display));
    UnlockDisplay(display);
    if (is_unanswered)
        GL_SYSTEM(XSync)(display, False);
    LockDisplay(display);
    _XAsyncHandler **link = &display->async_handlers;
    while (*link != &trap->handler)
        link = &(*link)->next;
    *link = trap->handler.next;
    UnlockDisplay(display);
}
