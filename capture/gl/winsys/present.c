#include "capture/gl/winsys/present.h"

#include "capture/core/session.h"
#include "capture/core/spool_writer.h"
#include "capture/gl/driver/routes.h"
#include "capture/gl/encode/recorder.h"
#include "capture/gl/hud/hud.h"
#include "capture/gl/record/front.h"
#include "capture/gl/record/resize.h"
#include "capture/gl/snapshot/windows.h"
#include "capture/gl/track/contexts.h"
#include "capture/gl/winsys/frame.h"
#include "capture/gl/winsys/wayland.h"
#include "capture/gl/written/unflushed.h"
#include "capture/os/float_mode.h"

#include <pthread.h>

static void record_present(GlWindow *window)
{
    bool closes = session_closes_capture(&gl_frame_backend, BOUNDARY_PRESENT, window->native);
    if (!gl_context_open_capture)
        return;
    GlContext *context = gl_frame_joined_context();
    if (!context || context->platform != window->platform || context->in_primitive) {
        if (closes)
            spool_abandon("the program presented with no OpenGL context current, so its picture cannot be read");
        return;
    }
    gl_windows_record(context, window);
    bool is_stale = gl_resize_before_present(context, window);
    if (!is_stale)
        gl_front_before_present(context, window);
    /* A replay shows its last present, so no other thread's may follow that of the reference. */
    static pthread_mutex_t order = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&order);
    if (!session_is_closed_by_another())
        RECORD(context->frame, present, window->number);
    pthread_mutex_unlock(&order);
    if (closes)
        gl_windows_record_picture(context, window, is_stale);
}

GlPresent gl_present_begin(const GlPlatform *platform, void *display, uintptr_t drawable)
{
    GlWindow *window =
        gl_frame_has_context() && !gl_thread.depth ? gl_contexts_find_window(platform, display, drawable) : NULL;
    if (!window)
        return (GlPresent){0};
    GlContext *context = gl_thread.context;
    /* Swapping a single-buffered window only flushes it. */
    if (context && context->single_buffered && context->draw == window && !gl_front_take_drawn(context))
        return (GlPresent){0};
    /* Swapping a pbuffer shows nothing, so it ends a frame only in a program that has nothing else to show. */
    static atomic_bool shows_a_window;
    if (!window->offscreen)
        shows_a_window = true;
    else if (shows_a_window)
        return (GlPresent){0};
    window->swapped = true;
    gl_thread.depth++;
    float_mode_enter();
    record_present(window);
    if (context)
        gl_unflushed_flush(context, true);
    bool has_hud = context && context->draw == window && gl_hud_show(context);
    if (context && context->draw == window)
        gl_resize_set_window_use(context, WINDOW_UNUSED);
    float_mode_leave();
    gl_thread.depth--;
    return (GlPresent){true, window->native, gl_wayland_key(window), has_hud};
}

void gl_present_end(GlPresent present)
{
    if (!present.counts)
        return;
    wayland_key_offer(present.key);
    gl_frame_pass_present(present.native);
    wayland_key_offer(NULL);
}

/* glFlush and glFinish, which are never compiled into a list, and are how a front buffer is shown. */
void gl_present_flush(GlCall *call)
{
    GlWindow *window = gl_front_take_drawn(call->context);
    if (window)
        record_present(window);
    session_closes_capture(&gl_frame_backend, BOUNDARY_FLUSH, 0);
    gl_routes_invoke(call);
    if (window) {
        gl_resize_set_window_use(call->context, WINDOW_UNUSED);
        gl_frame_pass_present(window->native);
    }
    session_boundary_passed(&gl_frame_backend, BOUNDARY_FLUSH, 0);
}
