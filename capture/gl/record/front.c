#include "capture/gl/record/front.h"

#include "capture/gl/driver/get.h"
#include "capture/gl/driver/routes.h"
#include "capture/gl/encode/recorder.h"
#include "capture/gl/snapshot/windows.h"
#include "capture/gl/track/contexts.h"
#include "capture/gl/track/execute.h"

typedef struct GlFront {
    bool is_watched;
    bool is_drawn;                 /* since it was last shown */
    bool draws_front, reads_front; /* by the last recorded make_current */
} GlFront;

const GlContextPart gl_front_part = GL_PART(GlContext, front, NULL);

void gl_front_reset(GlContext *context)
{
    context->front->draws_front = context->front->reads_front = false;
}

static bool names_front(GLenum buffer)
{
    return buffer == GL_FRONT || buffer == GL_FRONT_LEFT || buffer == GL_FRONT_AND_BACK || buffer == GL_LEFT;
}

void gl_front_watch(GlContext *context)
{
    context->front->is_watched = true;
    gl_routes_hook_traits(TRAIT_renders | TRAIT_reads_framebuffer | TRAIT_action);
}

/* The command's last argument is a buffer, or leads to `buffers`. */
static bool chooses_front(const GlCall *call, const GLenum *buffers)
{
    const Field *last = &call->command->arguments.fields[call->command->parameter_count - 1];
    bool is_front = names_front((GLenum)gl_call_number(call, last->id));
    for (int64_t i = 0; buffers && i < gl_call_number(call, FIELD_n); i++)
        is_front |= names_front(buffers[i]);
    return is_front && (call->context->flavour & ON_DESKTOP);
}

void gl_front_choose_buffer(GlCall *call)
{
    gl_execute(call);
    if (chooses_front(call, gl_call_pointer(call, FIELD_bufs)))
        gl_front_watch(call->context);
}

static GlWindow *front_of(GlWindow *window)
{
    return window ? gl_contexts_front_of(window) : NULL;
}

static bool is_default(const GlContext *context, GLenum binding)
{
    return !gl_context_has(context, 30, 0) || !gl_get_integer(binding);
}

static void record_sides(GlContext *context, bool draws_front, bool reads_front)
{
    if (draws_front == context->front->draws_front && reads_front == context->front->reads_front)
        return;
    GlWindow *draw = draws_front ? front_of(context->draw) : context->draw;
    GlWindow *read = reads_front ? front_of(context->read) : context->read;
    gl_windows_record(context, draw);
    gl_windows_record(context, read);
    RECORD(context->frame, make_current, context->number, gl_context_window_number(draw),
           gl_context_window_number(read));
    context->front->draws_front = draws_front;
    context->front->reads_front = reads_front;
}

static bool names_both(GLenum buffer)
{
    return buffer == GL_FRONT_AND_BACK || buffer == GL_LEFT;
}

/* Those of the depth and stencil buffers that the call may read or write. */
static GLbitfield shared_buffers_of(const GlCall *call)
{
    GLbitfield both = GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT;
    uint64_t traits = call->command->traits;
    if (gl_call_field(call, FIELD_mask))
        return (GLbitfield)gl_call_number(call, FIELD_mask) & both;
    if (call->id != CMD_glBegin &&
        (!(traits & TRAIT_shades) || (traits & TRAIT_reads_framebuffer) || call->id == CMD_glDrawPixels))
        return both;
    return (glIsEnabled(GL_DEPTH_TEST) ? GL_DEPTH_BUFFER_BIT : 0) |
           (glIsEnabled(GL_STENCIL_TEST) ? GL_STENCIL_BUFFER_BIT : 0);
}

static void update(GlContext *context, GlWindow *side, GLbitfield buffers)
{
    if (side && (side->outdated & buffers))
        gl_windows_record_in_frame(context, side, side->outdated & buffers);
}

static GlWindow *side_of(GlWindow *window, bool is_front)
{
    return is_front ? front_of(window) : window;
}

/* A side that the capture has yet to record will be read when it is. */
static void outdate(GlWindow *window, bool is_front, GLbitfield buffers)
{
    GlWindow *side = is_front ? window->front : window;
    if (side)
        side->outdated |= buffers;
}

static void outdate_both(GlWindow *window)
{
    outdate(window, false, GL_WINDOW_BUFFERS);
    outdate(window, true, GL_WINDOW_BUFFERS);
}

static bool reads_window(const GlCall *call)
{
    return (call->command->traits & TRAIT_reads_framebuffer) && is_default(call->context, GL_READ_FRAMEBUFFER_BINDING);
}

/* A draw to both sides is replayed on the one that the program shows. */
static void record_use(GlCall *call, bool renders, GLenum drawn)
{
    GlContext *context = call->context;
    GlWindow *window = context->draw;
    bool reads = reads_window(call);
    bool shows_front = !window->swapped && window->front && window->front->swapped;
    bool draws_front = names_front(drawn) && (shows_front || !names_both(drawn));
    bool reads_front = reads && names_front((GLenum)gl_get_integer(GL_READ_BUFFER));
    record_sides(context, renders ? draws_front : context->front->draws_front,
                 reads ? reads_front : context->front->reads_front);
    GLbitfield shared = shared_buffers_of(call);
    if (reads)
        update(context, side_of(context->read, reads_front), GL_COLOR_BUFFER_BIT | shared);
    if (renders) {
        update(context, side_of(window, draws_front), GL_COLOR_BUFFER_BIT | shared);
        outdate(window, !draws_front, shared | (names_both(drawn) ? GL_COLOR_BUFFER_BIT : 0));
    }
}

static bool may_render(const GlCall *call)
{
    return (call->command->traits & TRAIT_renders) || call->id == CMD_glCallList || call->id == CMD_glCallLists ||
           call->id == CMD_glBegin;
}

static bool may_use_front(const GlCall *call)
{
    const GlContext *context = call->context;
    return context->front->is_watched && context->draw && !context->draw->offscreen && !context->in_primitive &&
           call->takes_effect;
}

bool gl_front_is_used(const GlCall *call)
{
    const GlContext *context = call->context;
    if (!may_use_front(call))
        return false;
    return (may_render(call) && is_default(context, GL_DRAW_FRAMEBUFFER_BINDING) &&
            names_front((GLenum)gl_get_integer(GL_DRAW_BUFFER))) ||
           (reads_window(call) && names_front((GLenum)gl_get_integer(GL_READ_BUFFER)));
}

void gl_front_follow(GlCall *call, bool in_frame)
{
    GlContext *context = call->context;
    if (!may_use_front(call))
        return;
    bool renders = may_render(call) && is_default(context, GL_DRAW_FRAMEBUFFER_BINDING);
    GLenum drawn = renders ? (GLenum)gl_get_integer(GL_DRAW_BUFFER) : GL_NONE;
    context->front->is_drawn |= renders && (context->single_buffered || names_front(drawn));
    if (!in_frame || context->single_buffered)
        return;
    /* The replay cannot change windows while it compiles a list. */
    if (!context->list)
        record_use(call, renders, drawn);
    else if (renders && (names_front(drawn) || context->front->draws_front))
        outdate_both(context->draw);
}

void gl_front_follow_listed(const GlCall *listed, const GLenum *buffers, bool in_frame)
{
    GlContext *context = listed->context;
    bool is_front = chooses_front(listed, buffers);
    if (is_front)
        gl_front_watch(context);
    if (!context->draw || context->draw->offscreen || context->single_buffered)
        return;
    context->front->is_drawn |= is_front && listed->id != CMD_glReadBuffer;
    if (in_frame && (is_front || context->front->draws_front || context->front->reads_front))
        outdate_both(context->draw);
}

void gl_front_before_present(GlContext *context, GlWindow *window)
{
    update(context, window, GL_COLOR_BUFFER_BIT);
    outdate(window, true, GL_COLOR_BUFFER_BIT);
}

/* A window that is swapped has its frames; what is drawn to its front in between is part of them. */
GlWindow *gl_front_take_drawn(GlContext *context)
{
    if (!context->front->is_drawn || !context->draw || context->in_primitive ||
        !is_default(context, GL_DRAW_FRAMEBUFFER_BINDING))
        return NULL;
    context->front->is_drawn = false;
    if (context->single_buffered)
        return context->draw;
    GlWindow *front = context->draw->swapped ? NULL : front_of(context->draw);
    if (front)
        front->swapped = true;
    return front;
}
