#include "capture/gl/winsys/frame.h"

#include "capture/core/spool_writer.h"
#include "capture/gl/driver/routes.h"
#include "capture/gl/encode/log.h"
#include "capture/gl/encode/recorder.h"
#include "capture/gl/hud/hud.h"
#include "capture/gl/record/attribute_stacks.h"
#include "capture/gl/record/client_arrays.h"
#include "capture/gl/record/deleted_vertices.h"
#include "capture/gl/record/feedback.h"
#include "capture/gl/record/front.h"
#include "capture/gl/record/resize.h"
#include "capture/gl/record/results.h"
#include "capture/gl/snapshot/snapshot.h"
#include "capture/gl/snapshot/windows.h"
#include "capture/gl/track/contexts.h"
#include "capture/gl/track/fragment_shaders.h"
#include "capture/gl/track/mappings.h"
#include "capture/gl/track/unknown_commands.h"
#include "capture/gl/winsys/no_error.h"
#include "capture/gl/winsys/unread_commands.h"
#include "capture/gl/written/unflushed.h"
#include "capture/os/float_mode.h"

#include <errno.h>
#include <time.h>

typedef struct GlJoining {
    uint32_t missed; /* the last capture that the context was too busy to join, and has warned of */
} GlJoining;

static _Atomic bool has_context;
/* Threads that are taking their snapshot. A capture waits for them as it ends, or the rest would go to the next one. */
static _Atomic unsigned joining_threads;
static HOOK_THREAD_LOCAL bool is_presenting;

static void finish_recorder(GlContext *context)
{
    gl_log_finish(&context->frame->held);
}

const GlContextPart gl_frame_joining_part = GL_PART(GlContext, joining, NULL);
const GlContextPart gl_frame_recorder_part = GL_PART(GlContext, frame, finish_recorder);

static bool is_busy(const GlContext *context)
{
    return context->in_primitive || context->list || gl_fragment_shaders_is_defining(context);
}

/* Drops what the context kept for a captured frame. */
static void reset_frame(GlContext *context)
{
    gl_client_arrays_forget(context);
    gl_front_reset(context);
    finish_recorder(context);
    *context->frame = (GlRecorder){.context = context, .tag = {.context = context->number, .phase = PHASE_FRAME}};
}

/* Until its group or its window is recorded, a busy context's calls simply come before the frame. */
static void warn_if_missed(GlContext *context, uint32_t capture)
{
    if (context->joining->missed == capture ||
        (!gl_snapshot_has_group(context->group, capture) && !(context->draw && context->draw->capture == capture)))
        return;
    context->joining->missed = capture;
    spool_warn(&gl_api, WARNING_CONTEXT_BUSY,
               "another context stayed inside glBegin or glNewList as the frame began, and those calls are left out");
}

/* Such a thread cannot begin another without joining. But it may be waiting for this one, so there is a limit. */
static void wait_for_busy_threads(const GlContext *context, uint32_t capture)
{
    enum { STEP_NS = 1000000, MOST_STEPS = 5000 };
    for (int step = 0;
         step < MOST_STEPS && !gl_snapshot_has_group(context->group, capture) && gl_contexts_is_other_busy(context);
         step++)
        nanosleep(&(struct timespec){.tv_nsec = STEP_NS}, NULL);
}

static void join(GlContext *context, uint32_t capture)
{
    if (is_busy(context)) {
        warn_if_missed(context, capture);
        return;
    }
    int saved = errno;
    wait_for_busy_threads(context, capture);
    reset_frame(context);
    context->capture = capture;
    if (gl_resize_window_use(context) == WINDOW_USED)
        gl_resize_set_window_use(context, WINDOW_UNUSED);
    gl_hud_hide(context);
    GlSnapshotResult start = gl_snapshot(context);
    gl_client_arrays_set_present(context, start.has_client_arrays);
    gl_record_feedback_begin_frame(context, start.has_open_feedback);
    gl_attribute_stacks_begin_frame(context);
    errno = saved;
}

void gl_frame_join(GlContext *context, uint32_t capture)
{
    joining_threads++;
    if (capture == gl_context_open_capture && !gl_no_error_refuses_capture(context))
        join(context, capture);
    joining_threads--;
}

/* For a forked child, which has none of the other threads. */
static void forget_joining_threads(void)
{
    joining_threads = 0;
}

/* Not for long, since they may need a lock that the program holds, such as Xlib's. Then the next capture is put off. */
static void wait_for_joining_threads(void)
{
    enum { STEP_NS = 200000, MOST_STEPS = 10000 };
    int saved = errno;
    for (int step = 0; joining_threads && step < MOST_STEPS; step++)
        nanosleep(&(struct timespec){.tv_nsec = STEP_NS}, NULL);
    errno = saved;
}

void gl_frame_bound(GlContext *context)
{
    has_context = true;
    uint32_t capture = gl_context_open_capture;
    if (!capture)
        return;
    if (context->capture != capture) {
        gl_frame_join(context, capture);
        return;
    }
    gl_windows_record(context, context->draw);
    gl_windows_record(context, context->read);
    gl_front_reset(context);
    RECORD(context->frame, make_current, context->number, gl_context_window_number(context->draw),
           gl_context_window_number(context->read));
}

bool gl_frame_has_context(void)
{
    return has_context;
}

static const char *obstacle(void)
{
    const GlContext *context = gl_thread.context;
    if (joining_threads)
        return "another thread is still taking its snapshot for the capture before";
    return context && is_busy(context) ? "the program is inside glBegin or glNewList" : NULL;
}

static void begin(void)
{
    static uint32_t captures;
    if (!captures)
        pthread_atfork(NULL, NULL, forget_joining_threads);
    gl_unknown_commands_report(false);
    gl_unread_commands_report();
    gl_routes_hook_all(true);
    gl_context_open_capture = ++captures;
    gl_thread.depth++;
    if (gl_thread.context && is_presenting)
        gl_resize_set_window_use(gl_thread.context, WINDOW_SEEN_BY_SNAPSHOT);
    else if (gl_thread.context)
        gl_frame_join(gl_thread.context, captures);
    gl_thread.depth--;
}

GlContext *gl_frame_joined_context(void)
{
    GlContext *context = gl_thread.context;
    uint32_t capture = gl_context_open_capture;
    if (context && capture && context->capture != capture)
        gl_frame_join(context, capture);
    return context && capture && context->capture == capture ? context : NULL;
}

void gl_frame_before_foreign_flush(void)
{
    GlContext *context = gl_thread.context;
    if (!context || gl_thread.depth || !context->group->shared)
        return;
    gl_thread.depth++;
    float_mode_enter();
    gl_unflushed_flush(context, false);
    if (gl_unflushed_has_any(context))
        gl_frame_joined_context();
    float_mode_leave();
    gl_thread.depth--;
}

static void end(Boundary boundary)
{
    gl_thread.depth++;
    GlContext *context = gl_frame_joined_context();
    if (context && boundary != BOUNDARY_PRESENT)
        gl_results_record(context);
    gl_thread.depth--;
    gl_context_open_capture = 0;
    wait_for_joining_threads();
    gl_deleted_vertices_record();
    gl_routes_hook_all(false);
    gl_unknown_commands_report(true);
    if (context) {
        reset_frame(context);
        gl_mappings_clear(context->group);
    }
}

const Backend gl_frame_backend = {.api = &gl_api, .obstacle = obstacle, .begin = begin, .end = end};

void gl_frame_pass_present(uint64_t native)
{
    is_presenting = true;
    session_boundary_passed(&gl_frame_backend, BOUNDARY_PRESENT, native);
    is_presenting = false;
}
