#include "capture/gl/record/attribute_stacks.h"

#include "capture/gl/driver/errors.h"
#include "capture/gl/driver/get.h"
#include "capture/gl/driver/memory.h"
#include "capture/gl/driver/texture.h"
#include "capture/gl/encode/log.h"
#include "capture/gl/encode/recorder.h"
#include "capture/gl/record/client_arrays.h"
#include "capture/gl/snapshot/bindings.h"
#include "capture/gl/snapshot/framebuffers.h"
#include "capture/gl/snapshot/textures.h"
#include "capture/gl/snapshot/vertex_arrays.h"
#include "capture/gl/state/extension_state.h"
#include "capture/gl/state/fixed_function.h"
#include "capture/gl/state/pixel_store.h"
#include "capture/gl/state/settings.h"
#include "capture/gl/state/texture_parameters.h"
#include "capture/gl/track/execute.h"
#include "capture/gl/track/objects.h"

#include <limits.h>
#include <stdlib.h>

typedef struct GlAttributeStacks {
    int older_levels[2]; /* of each stack: how many are from before the frame */
} GlAttributeStacks;

const GlContextPart gl_attribute_stacks_part = GL_PART(GlContext, attribute_stacks, NULL);

void gl_attribute_stacks_begin_frame(GlContext *context)
{
    for (int side = GL_SERVER_STACK; side <= GL_CLIENT_STACK; side++)
        context->attribute_stacks->older_levels[side] = gl_fixed_function_stack_depth(context, side);
}

static uint64_t key_of(const GlTextureKind *kind, const GlObject *texture)
{
    return (uint64_t)kind->target << 32 | (texture ? texture->name : 0);
}

static void log_parameters(GlContext *context, const GlTextureKind *kind, GlLog *log)
{
    GlRecorder recorder = {.context = context, .log = log};
    gl_texture_parameters_record(&recorder, kind, false);
    gl_extension_state_record_texture(&recorder, kind->target);
}

static void keep_parameters(GlContext *context, const GlTextureKind *kind, GlObject *texture, void *logs)
{
    GlLog *log = gl_memory_for_tracking(sizeof *log);
    if (log && map_put(logs, key_of(kind, texture), log))
        log_parameters(context, kind, log);
    else
        free(log);
}

typedef struct ParameterComparison {
    const Map *before;
    GLuint bound[GL_TEXTURE_KINDS]; /* on the active unit */
} ParameterComparison;

static void record_changes(GlContext *context, const GlTextureKind *kind, GlObject *texture, void *user)
{
    const ParameterComparison *comparison = user;
    const GlLog *before = map_get(comparison->before, key_of(kind, texture));
    if (!before)
        return;
    GlLog after = {0};
    log_parameters(context, kind, &after);
    GLuint name = texture ? texture->name : 0, bound = comparison->bound[kind - gl_texture_kinds];
    bool is_displaced = false;
    for (const GlLogEntry *old = NULL, *entry = NULL; (entry = gl_log_next(&after, entry));) {
        old = gl_log_next(before, old);
        if (old && gl_log_entries_equal(old, entry))
            continue;
        if (name != bound && !is_displaced)
            RECORD(context->frame, glBindTexture, kind->target, name);
        is_displaced = name != bound;
        gl_recorder_add_entry(context->frame, entry);
    }
    if (is_displaced)
        RECORD(context->frame, glBindTexture, kind->target, bound);
    gl_log_finish(&after);
}

static void visit_in_frame(GlContext *context, GlTextureVisitor *visit, void *user)
{
    GLenum clamp = gl_settings_unclamp(context);
    /* Keeps other threads from deleting what is listed. */
    pthread_rwlock_wrlock(&context->group->gate);
    gl_snapshot_textures_visit(context, visit, user);
    pthread_rwlock_unlock(&context->group->gate);
    gl_settings_reclamp(clamp);
}

/* A pop can change the parameters of any texture that was bound at the push. */
static void keep_texture_parameters(GlContext *context, Map *kept)
{
    gl_errors_suppress(context);
    visit_in_frame(context, keep_parameters, kept);
    gl_errors_restore(context);
}

/* Empties the map. */
static void record_texture_changes(GlContext *context, Map *kept)
{
    gl_errors_suppress(context);
    ParameterComparison comparison = {.before = kept};
    for (size_t i = 0; i < GL_TEXTURE_KINDS; i++)
        comparison.bound[i] = (GLuint)gl_get_integer(gl_texture_kinds[i].binding);
    visit_in_frame(context, record_changes, &comparison);
    gl_errors_restore(context);
    size_t cursor = 0;
    for (const MapEntry *entry; (entry = map_next(kept, &cursor)); free(entry->value))
        gl_log_finish(entry->value);
    map_finish(kept);
}

enum { SECTIONS = 4 };

static void log_pushable_state(GlContext *context, int side, GlLog logs[SECTIONS])
{
    GlRecorder sections[SECTIONS];
    for (int i = 0; i < SECTIONS; i++)
        sections[i] = (GlRecorder){.context = context, .log = &logs[i]};
    gl_errors_suppress(context);
    if (side == GL_SERVER_STACK) {
        gl_fixed_function_record(&sections[0]);
        gl_settings_record(&sections[1]);
        gl_extension_state_record(&sections[1]);
        gl_bindings_record_units(&sections[2]);
        gl_snapshot_framebuffers_state(&sections[3]);
    } else {
        if (gl_snapshot_vertex_arrays_state(&sections[1]))
            gl_client_arrays_set_present(context, true);
        gl_bindings_record_buffers(&sections[2]);
    }
    /* The pixel store is the client's, and pixel transfer the server's. */
    gl_pixel_store_record(&sections[3]);
    gl_errors_restore(context);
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
            gl_recorder_add_entry(recorder, selector);
        if (entry->flags & CALL_SELECTOR) {
            selector = entry;
        } else if (!in_step || !(entry->flags & CALL_AT_DEFAULT) || !gl_log_entries_equal(old, entry)) {
            if (selector)
                gl_recorder_add_entry(recorder, selector);
            selector = NULL;
            gl_recorder_add_entry(recorder, entry);
        }
    }
    if (selector)
        gl_recorder_add_entry(recorder, selector);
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

/* Carries out a call that pops a level from before the frame. */
static void execute_and_record_changes(GlCall *call, int side)
{
    GlContext *context = call->context;
    GlLog before[SECTIONS] = {0}, after[SECTIONS] = {0};
    log_pushable_state(context, side, before);
    Map parameters = {0};
    if (side == GL_SERVER_STACK)
        keep_texture_parameters(context, &parameters);
    gl_execute(call);
    log_pushable_state(context, side, after);
    bool changed = false;
    for (int i = 0; i < SECTIONS; i++) {
        changed |= !logs_equal(&before[i], &after[i]);
        if (changed)
            (i == 0 ? record_fixed_difference : record_difference)(context->frame, &before[i], &after[i]);
        gl_log_finish(&before[i]);
        gl_log_finish(&after[i]);
    }
    if (side != GL_SERVER_STACK)
        return;
    record_texture_changes(context, &parameters);
    RECORD(context->frame, glMatrixMode, (GLenum)gl_get_integer(GL_MATRIX_MODE));
}

/* How many of the frame's own levels lie above those from before it; more than any pops if there are none of those. */
static int own_levels(GlContext *context, int side)
{
    int older = context->attribute_stacks->older_levels[side];
    return !older ? INT_MAX : context->in_primitive ? 0 : gl_fixed_function_stack_depth(context, side) - older;
}

/* No state can be read in the middle of a list, nor while one is compiled, nor within a primitive. */
static void pop_levels(GlCall *call, int side, GlListedPops pops)
{
    GlContext *context = call->context;
    int own = pops.in_all ? own_levels(context, side) : 0, *older = &context->attribute_stacks->older_levels[side];
    if (pops.in_all <= own) {
        gl_execute(call);
        return;
    }
    bool can_read = !context->in_primitive && !context->list && !pops.leaves_primitive_open;
    if (!can_read || pops.before_use > own)
        gl_recorder_warn(context->frame, WARNING_STATE_NOT_READ,
                         "a display list pops attributes that were pushed before the frame, where they cannot be read");
    *older = pops.in_all - own < *older ? *older - (pops.in_all - own) : 0;
    if (can_read)
        execute_and_record_changes(call, side);
    else
        gl_execute(call);
}

void gl_attribute_stacks_pop(GlCall *call)
{
    gl_client_arrays_forget(call->context);
    gl_recorder_add_call(call->context->frame, call);
    /* Within a primitive it is an error. */
    pop_levels(call, call->id == CMD_glPopAttrib ? GL_SERVER_STACK : GL_CLIENT_STACK,
               (GlListedPops){.in_all = !call->context->in_primitive});
}

void gl_attribute_stacks_run_lists(GlCall *call, GlListedPops pops)
{
    pop_levels(call, GL_SERVER_STACK, pops);
}
