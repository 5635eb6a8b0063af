#include "capture/gl/record/front.h"

#include "capture/core/spool_writer.h"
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

/* The command's last argument is a buffer, or a list of them. */
void gl_front_choose_buffer(GlCall *call)
{
    gl_execute(call);
    const Field *last = &call->command->arguments.fields[call->command->parameter_count - 1];
    const GLenum *list = gl_call_number(call, FIELD_n) > 0 ? gl_call_pointer(call, last->id) : NULL;
    if (names_front(list ? *list : (GLenum)gl_call_number(call, last->id)) && (call->context->flavour & ON_DESKTOP))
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

static void warn_of_sharing(GlContext *context, GLenum buffer)
{
    if (buffer == GL_FRONT_AND_BACK || buffer == GL_LEFT || glIsEnabled(GL_DEPTH_TEST) || glIsEnabled(GL_STENCIL_TEST))
        spool_warn(&gl_api, WARNING_FRONT_BUFFER,
                   "context %u draws to the front buffer together with the back, depth or stencil buffer, which the "
                   "replay keeps apart",
                   context->number);
}

void gl_front_follow(GlCall *call, bool in_frame)
{
    GlContext *context = call->context;
    if (!context->front->is_watched)
        return;
    uint64_t traits = call->command->traits;
    bool renders = (traits & TRAIT_renders) || call->id == CMD_glCallList || call->id == CMD_glCallLists ||
                   call->id == CMD_glBegin;
    if (!context->draw || context->draw->offscreen || context->in_primitive || context->list)
        return;
    renders = renders && is_default(context, GL_DRAW_FRAMEBUFFER_BINDING);
    GLenum drawn = renders ? (GLenum)gl_get_integer(GL_DRAW_BUFFER) : GL_NONE;
    context->front->is_drawn |= renders && (context->single_buffered || names_front(drawn));
    if (!in_frame || context->single_buffered)
        return;
    bool reads = (traits & TRAIT_reads_framebuffer) && is_default(context, GL_READ_FRAMEBUFFER_BINDING);
    bool only_front = drawn == GL_FRONT || drawn == GL_FRONT_LEFT;
    record_sides(context, renders ? only_front : context->front->draws_front,
                 reads ? names_front((GLenum)gl_get_integer(GL_READ_BUFFER)) : context->front->reads_front);
    if (names_front(drawn))
        warn_of_sharing(context, drawn);
}

/* A window that is swapped has its frames; what is drawn to its front in between is part of them. */
GlWindow *gl_front_take_drawn(GlContext *context)
{
    if (!context->front->is_drawn || !context->draw || context->in_primitive ||
        !is_default(context, GL_DRAW_FRAMEBUFFER_BINDING))
        return NULL;
    context->front->is_drawn = false;
    return context->single_buffered ? context->draw : context->draw->swapped ? NULL : front_of(context->draw);
}
