#include "capture/gl/state.h"

#include "capture/gl/client_arrays.h"
#include "capture/gl/lists.h"
#include "capture/gl/pixels.h"
#include "capture/gl/snapshot.h"

#include <math.h>
#include <string.h>

enum { SERVER, CLIENT };

bool gl_floats_equal(const GLfloat *a, const GLfloat *b, int count)
{
    return memcmp(a, b, count * sizeof *a) == 0;
}

bool gl_floats_are_integers(const GLfloat values[4])
{
    for (int i = 0; i < 4; i++)
        if (fpclassify(values[i]) == FP_SUBNORMAL || isnan(values[i]))
            return true;
    return false;
}

void gl_record_parameter(GlRecorder *recorder, const GlParameterCommands *commands, GLuint subject, GlParameter row)
{
    union {
        GLint integers[4];
        GLfloat floats[4];
    } value = {.integers = {GL_UNANSWERED}};
    if (!(row.flavours & recorder->context->flavour))
        return;
    ((void (*)(GLuint, GLenum, void *))gl_driver(row.floats ? commands->get_floats : commands->get_integers))(
        subject, row.name, &value);
    if (value.integers[0] == GL_UNANSWERED)
        return;
    bool initial = row.floats ? gl_floats_equal(value.floats, row.initial, row.floats)
                              : (GLfloat)value.integers[0] == row.initial[0];
    unsigned flags = initial ? CALL_AT_DEFAULT : 0;
    if (!row.floats)
        gl_record_flagged(recorder, flags, commands->set_integer,
                          &(glTexParameteri_args){subject, row.name, value.integers[0]});
    else if (row.floats == 1)
        gl_record_flagged(recorder, flags, commands->set_float,
                          &(glTexParameterf_args){subject, row.name, value.floats[0]});
    else
        gl_record_flagged(recorder, flags, commands->set_floats,
                          &(glTexParameterfv_args){subject, row.name, value.floats});
}

void gl_record_parameters(GlRecorder *recorder, const GlParameterCommands *commands, GLuint subject,
                          const GlParameter *rows)
{
    for (; rows->name; rows++)
        gl_record_parameter(recorder, commands, subject, *rows);
}

void gl_record_capability(GlRecorder *recorder, GLenum capability, bool initial)
{
    glGetError();
    bool enabled = glIsEnabled(capability);
    if (glGetError() == GL_NO_ERROR)
        gl_record_flagged(recorder, enabled == initial ? CALL_AT_DEFAULT : 0, enabled ? CMD_glEnable : CMD_glDisable,
                          &(glEnable_args){capability});
}

static int stack_depth(const GlContext *context, int side)
{
    if (context->flavour != ON_COMPAT)
        return 0;
    return gl_integer(side == SERVER ? GL_ATTRIB_STACK_DEPTH : GL_CLIENT_ATTRIB_STACK_DEPTH);
}

/* What these stacks hold cannot be asked for. The replay's hold nothing, and gl_frame_pop() makes up for that. */
static void record_attribute_stacks(GlRecorder *recorder)
{
    GlContext *context = recorder->context;
    for (int side = SERVER; side <= CLIENT; side++) {
        context->pushed_before[side] = stack_depth(context, side);
        for (int level = 0; level < context->pushed_before[side]; level++)
            gl_record(recorder, side == SERVER ? CMD_glPushAttrib : CMD_glPushClientAttrib, &(glPushAttrib_args){0});
    }
    for (GLint level = 1; level < gl_integer(GL_DEBUG_GROUP_STACK_DEPTH); level++)
        RECORD(recorder, glPushDebugGroup, GL_DEBUG_SOURCE_APPLICATION, 0, -1, "");
}

void gl_snapshot_state(GlContext *context)
{
    GlRecorder recorder = gl_recorder(context, CLASS_context, context->number, PHASE_STATE);
    gl_record_fixed_function(&recorder);
    gl_record_matrices(&recorder);
    gl_record_settings(&recorder);
    gl_record_default_textures(&recorder);
    gl_record_texture_units(&recorder);
    gl_record_framebuffer_state(&recorder);
    gl_record_program_state(&recorder);
    gl_fragment_shader_record_state(&recorder);
    gl_record_vertex_state(&recorder);
    gl_record_feedback_state(&recorder);
    gl_record_buffer_bindings(&recorder);
    gl_pixels_record_state(&recorder);
    record_attribute_stacks(&recorder);
    gl_record_open_queries(&recorder);
    gl_record_open_feedback(&recorder);
    if (context->scopes_are_unknown)
        gl_record_problem(&recorder, WARNING_STATE_NOT_READ,
                          "glCallLists may have run a display list that only begins or only ends a conditional render, "
                          "transform feedback or a primitive");
    if (context->flavour == ON_COMPAT && gl_integer(GL_RENDER_MODE) != GL_RENDER)
        gl_record_problem(&recorder, WARNING_STATE_NOT_READ, "the frame begins in selection or feedback mode");
}

enum { SECTIONS = 4 };

static void log_pushable_state(GlContext *context, int side, GlLog logs[SECTIONS])
{
    GlRecorder sections[SECTIONS];
    for (int i = 0; i < SECTIONS; i++)
        sections[i] = (GlRecorder){.context = context, .log = &logs[i]};
    gl_quiet_begin(context);
    if (side == SERVER) {
        gl_record_fixed_function(&sections[0]);
        gl_record_settings(&sections[1]);
        gl_record_texture_units(&sections[2]);
        gl_record_framebuffer_state(&sections[3]);
    } else {
        gl_record_vertex_state(&sections[1]);
        gl_record_buffer_bindings(&sections[2]);
    }
    /* The pixel store is the client's, and pixel transfer the server's. */
    gl_pixels_record_state(&sections[3]);
    gl_quiet_end(context);
}

static bool logs_equal(const GlLog *a, const GlLog *b)
{
    const GlLogEntry *left = gl_log_next(a, NULL), *right = gl_log_next(b, NULL);
    for (; left && right && gl_log_entries_equal(left, right); right = gl_log_next(b, right))
        left = gl_log_next(a, left);
    return !left && !right;
}

/* What is not at its initial value may have been set in passing, to set something else; so all of that is recorded. */
static void record_difference(GlRecorder *recorder, const GlLog *before, const GlLog *after)
{
    const GlLogEntry *old = NULL, *selector = NULL;
    bool in_step = true;
    for (const GlLogEntry *entry = NULL; (entry = gl_log_next(after, entry));) {
        old = in_step ? gl_log_next(before, old) : NULL;
        in_step = old && (old->command == entry->command || old->size == entry->size);
        if (selector && (entry->flags & CALL_SELECTOR) && entry->command != selector->command)
            gl_record_entry(recorder, selector);
        if (entry->flags & CALL_SELECTOR) {
            selector = entry;
        } else if (!in_step || !(entry->flags & CALL_AT_DEFAULT) || !gl_log_entries_equal(old, entry)) {
            if (selector)
                gl_record_entry(recorder, selector);
            selector = NULL;
            gl_record_entry(recorder, entry);
        }
    }
    if (selector)
        gl_record_entry(recorder, selector);
}

/* Lights and planes are given in eye space, under the identity. */
static void record_fixed_difference(GlRecorder *recorder, const GlLog *before, const GlLog *after)
{
    RECORD(recorder, glMatrixMode, GL_MODELVIEW);
    RECORD(recorder, glPushMatrix, 0);
    record_difference(recorder, before, after);
    RECORD(recorder, glMatrixMode, GL_MODELVIEW);
    RECORD(recorder, glPopMatrix, 0);
}

/* glPopAttrib and glPopClientAttrib. A level that is older than the frame is followed by the state that it brought
 * back. */
void gl_frame_pop(GlCall *call)
{
    GlContext *context = call->context;
    int side = call->id == CMD_glPopAttrib ? SERVER : CLIENT;
    int depth =
        context->pushed_before[side] && !context->in_primitive && !context->list ? stack_depth(context, side) : 0;
    gl_client_arrays_forget(context);
    gl_call_record(call, &context->frame);
    if (depth == 0 || depth > context->pushed_before[side]) {
        gl_execute(call);
        return;
    }
    context->pushed_before[side] = depth - 1;
    GlLog before[SECTIONS] = {0}, after[SECTIONS] = {0};
    log_pushable_state(context, side, before);
    Map parameters = {0};
    if (side == SERVER)
        gl_texture_parameters_keep(context, &parameters);
    gl_execute(call);
    log_pushable_state(context, side, after);
    bool changed = false;
    for (int i = 0; i < SECTIONS; i++) {
        changed |= !logs_equal(&before[i], &after[i]);
        if (changed)
            (i == 0 ? record_fixed_difference : record_difference)(&context->frame, &before[i], &after[i]);
        gl_log_finish(&before[i]);
        gl_log_finish(&after[i]);
    }
    if (side != SERVER)
        return;
    gl_texture_parameters_record_changes(context, &parameters);
    RECORD(&context->frame, glMatrixMode, (GLenum)gl_integer(GL_MATRIX_MODE));
}
