#include "capture/gl/frame.h"

#include "capture/gl/blind_spots.h"
#include "capture/gl/client_arrays.h"
#include "capture/gl/dispatch.h"
#include "capture/gl/egl_wayland.h"
#include "capture/gl/front.h"
#include "capture/gl/hud.h"
#include "capture/gl/lookup.h"
#include "capture/gl/maps.h"
#include "capture/gl/resize.h"
#include "capture/gl/results.h"
#include "capture/gl/snapshot.h"

#include <errno.h>
#include <string.h>

_Atomic uint32_t gl_frame_capture;
static _Atomic bool attached;
static HOOK_THREAD_LOCAL bool is_presenting;

static bool is_busy(const GlContext *context)
{
    return context->in_primitive || context->list || context->fragment_shader;
}

void gl_frame_forget(GlContext *context)
{
    gl_client_arrays_forget(context);
    context->draws_front = context->reads_front = false;
    gl_log_finish(&context->frame.held);
    context->frame = (GlRecorder){.context = context, .tag = {.context = context->number, .phase = PHASE_FRAME}};
}

void gl_frame_join(GlContext *context, uint32_t capture)
{
    if (is_busy(context)) {
        if (context->missed != capture)
            spool_warn(
                &gl_api, WARNING_CONTEXT_BUSY,
                "another thread was inside glBegin or glNewList as the frame began, and those calls are left out");
        context->missed = capture;
        return;
    }
    int saved = errno;
    gl_frame_forget(context);
    context->capture = capture;
    if (context->window_use == WINDOW_USED)
        context->window_use = WINDOW_UNUSED;
    gl_hud_hide(context);
    gl_snapshot(context);
    errno = saved;
}

void gl_frame_bound(GlContext *context)
{
    attached = true;
    uint32_t capture = gl_frame_capture;
    if (!capture)
        return;
    if (context->capture != capture) {
        gl_frame_join(context, capture);
        return;
    }
    gl_snapshot_windows(context);
    context->draws_front = context->reads_front = false;
    RECORD(&context->frame, make_current, context->number, gl_window_handle(context->draw),
           gl_window_handle(context->read));
}

void gl_frame_uses_foreign_image(const char *function)
{
    if (gl_frame_capture && gl_thread.context)
        spool_warn(&gl_api, WARNING_SHARED_MEMORY,
                   "%s takes pixels from outside OpenGL, which the replay does not have", function);
}

static const char *obstacle(void)
{
    const GlContext *context = gl_thread.context;
    return context && is_busy(context) ? "the program is inside glBegin or glNewList" : NULL;
}

static void begin(void)
{
    static uint32_t captures;
    gl_strangers_report(false);
    gl_blind_spots_report();
    gl_routes_hook_all(true);
    gl_frame_capture = ++captures;
    gl_thread.depth++;
    if (gl_thread.context && is_presenting)
        gl_thread.context->window_use = WINDOW_SEEN_BY_SNAPSHOT;
    else if (gl_thread.context)
        gl_frame_join(gl_thread.context, captures);
    gl_thread.depth--;
}

/* The current context, if it has joined the capture or can. */
static GlContext *joined_context(void)
{
    GlContext *context = gl_thread.context;
    uint32_t capture = gl_frame_capture;
    if (context && capture && context->capture != capture)
        gl_frame_join(context, capture);
    return context && capture && context->capture == capture ? context : NULL;
}

static void end(Boundary boundary)
{
    gl_thread.depth++;
    GlContext *context = joined_context();
    if (context && boundary != BOUNDARY_PRESENT)
        gl_results_record(context);
    gl_thread.depth--;
    gl_frame_capture = 0;
    gl_routes_hook_all(false);
    gl_strangers_report(true);
    if (context) {
        gl_frame_forget(context);
        gl_maps_finish(context->group);
    }
}

const Backend gl_backend = {.api = &gl_api, .obstacle = obstacle, .begin = begin, .end = end};

static void record_present(GlWindow *window)
{
    bool closes = session_closes_capture(&gl_backend, BOUNDARY_PRESENT, window->native);
    if (!gl_frame_capture)
        return;
    GlContext *context = joined_context();
    if (!context || context->platform != window->platform || context->in_primitive) {
        if (closes)
            spool_abandon("the program presented with no OpenGL context current, so its picture cannot be read");
        return;
    }
    gl_snapshot_window(context, window);
    bool is_stale = gl_resize_before_present(context, window);
    /* A replay shows its last present, so no other thread's may follow that of the reference. */
    static pthread_mutex_t order = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&order);
    if (!session_is_closed_by_another())
        RECORD(&context->frame, present, window->number);
    pthread_mutex_unlock(&order);
    if (closes)
        gl_snapshot_picture(context, window, is_stale);
}

static void pass_present(uint64_t native)
{
    is_presenting = true;
    session_boundary_passed(&gl_backend, BOUNDARY_PRESENT, native);
    is_presenting = false;
}

GlPresent gl_present_begin(const GlPlatform *platform, void *display, uintptr_t drawable)
{
    GlWindow *window = attached && !gl_thread.depth ? gl_window_find(platform, display, drawable) : NULL;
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
    if (context)
        memset(context->fresh_arrays, 0, sizeof context->fresh_arrays);
    gl_thread.depth++;
    record_present(window);
    bool has_hud = context && context->draw == window && gl_hud_show(context);
    if (context && context->draw == window)
        context->window_use = WINDOW_UNUSED;
    gl_thread.depth--;
    return (GlPresent){true, window->native, gl_wayland_key(window), has_hud};
}

void gl_present_end(GlPresent present)
{
    if (!present.counts)
        return;
    wayland_key_offer(present.key);
    pass_present(present.native);
    wayland_key_offer(NULL);
}

/* glFlush and glFinish, which are never compiled into a list, and are how a front buffer is shown. */
void gl_flush(GlCall *call)
{
    GlWindow *window = gl_front_take_drawn(call->context);
    if (window)
        record_present(window);
    session_closes_capture(&gl_backend, BOUNDARY_FLUSH, 0);
    gl_invoke(call);
    if (window) {
        call->context->window_use = WINDOW_UNUSED;
        pass_present(window->native);
    }
    session_boundary_passed(&gl_backend, BOUNDARY_FLUSH, 0);
}

void gl_record_accumulation(GlCall *call, GlRecorder *recorder)
{
    gl_record_problem(recorder, WARNING_ACCUMULATION_BUFFER,
                      "glAccum needs an accumulation buffer, which the replay lacks");
    gl_call_record(call, recorder);
}

/* The mode cannot be entered without its buffer, which the program may have given long before. */
void gl_record_render_mode(GlCall *call, GlRecorder *recorder)
{
    GLenum mode = call->context->in_primitive ? GL_RENDER : ((const glRenderMode_args *)call->args)->mode;
    void *buffer = NULL;
    if (mode == GL_SELECT || mode == GL_FEEDBACK)
        glGetPointerv(mode == GL_SELECT ? GL_SELECTION_BUFFER_POINTER : GL_FEEDBACK_BUFFER_POINTER, &buffer);
    if (buffer && mode == GL_SELECT)
        RECORD(recorder, give_select_buffer, gl_integer(GL_SELECTION_BUFFER_SIZE));
    else if (buffer)
        RECORD(recorder, give_feedback_buffer, gl_integer(GL_FEEDBACK_BUFFER_SIZE),
               (GLenum)gl_integer(GL_FEEDBACK_BUFFER_TYPE));
    gl_call_record(call, recorder);
}

void gl_track_begin(GlCall *call)
{
    call->context->in_primitive = ((const glBegin_args *)call->args)->mode <= GL_PATCHES;
}

void gl_track_end(GlCall *call)
{
    call->context->in_primitive = false;
}
