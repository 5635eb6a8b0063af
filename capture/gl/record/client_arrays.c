#include "capture/gl/record/client_arrays.h"

#include "capture/gl/driver/arrays.h"
#include "capture/gl/driver/errors.h"
#include "capture/gl/driver/get.h"
#include "capture/gl/driver/memory.h"
#include "capture/gl/driver/type.h"
#include "capture/gl/state/pointers.h"
#include "capture/gl/track/objects.h"
#include "capture/gl/track/programs.h"
#include "capture/gl/vertices/array_bytes.h"

#include <stdlib.h>
#include <string.h>

/* What the replay's pointers are since the last draw. */
typedef struct RecordedArrays {
    GLint vertex_array;
    GlArrayCopies copies;
} RecordedArrays;

typedef struct GlClientArrays {
    bool present;
    RecordedArrays *recorded; /* null if none can be relied on */
} GlClientArrays;

const GlContextPart gl_client_arrays_part = GL_PART(GlContext, client_arrays, gl_client_arrays_forget);

void gl_client_arrays_set_present(GlContext *context, bool present)
{
    context->client_arrays->present = present;
}

void gl_client_arrays_forget(GlContext *context)
{
    free(context->client_arrays->recorded);
    context->client_arrays->recorded = NULL;
}

static void record_pointer(GlRecorder *recorder, const GlArray *array, const GlArrayBytes *bytes)
{
    Extent extent = {.kind = bytes->copy ? EXTENT_COUNT : EXTENT_IGNORED,
                     .count = bytes->end - bytes->begin,
                     .data = bytes->copy,
                     .bias = (int64_t)((uintptr_t)array->pointer - bytes->begin)};
    gl_pointers_record(recorder, array, extent);
}

static bool was_recorded(const RecordedArrays *recorded, const GlArray *array, const GlArrayBytes *bytes)
{
    for (size_t i = 0; recorded && i < recorded->copies.arrays.count; i++) {
        const GlArray *old = &recorded->copies.arrays.at[i];
        const GlArrayBytes *old_bytes = &recorded->copies.bytes[i];
        if (old->kind == array->kind && old->index == array->index)
            return old->size == array->size && old->type == array->type && old->stride == array->stride &&
                   old->normalized == array->normalized && old->integer == array->integer &&
                   old->is_long == array->is_long && old->pointer == array->pointer &&
                   old_bytes->begin == bytes->begin && old_bytes->end == bytes->end && old_bytes->hash == bytes->hash;
    }
    return false;
}

static void record_changed_arrays(GlRecorder *recorder, const GlDrawElements *elements)
{
    GlContext *context = recorder->context;
    RecordedArrays *now = gl_memory_for_capture(sizeof *now);
    if (!now)
        return;
    now->vertex_array = gl_get_integer(GL_VERTEX_ARRAY_BINDING);
    gl_array_bytes_copy(recorder, elements, &now->copies);
    const RecordedArrays *before =
        context->client_arrays->recorded && context->client_arrays->recorded->vertex_array == now->vertex_array
            ? context->client_arrays->recorded
            : NULL;
    GLuint bound = (GLuint)gl_get_integer(GL_ARRAY_BUFFER_BINDING);
    GLuint own_unit = context->flavour & ON_FIXED ? gl_get_integer(GL_CLIENT_ACTIVE_TEXTURE) - GL_TEXTURE0 : 0,
           unit = own_unit;
    bool unbound = false;
    for (size_t i = 0; i < now->copies.arrays.count; i++) {
        const GlArray *array = &now->copies.arrays.at[i];
        if (was_recorded(before, array, &now->copies.bytes[i]))
            continue;
        if (bound && !unbound)
            RECORD(recorder, glBindBuffer, GL_ARRAY_BUFFER, 0);
        unbound = true;
        if (gl_array_selects_unit(array) && array->index != unit) {
            gl_pointers_record_select(recorder, array);
            unit = array->index;
        }
        record_pointer(recorder, array, &now->copies.bytes[i]);
    }
    gl_array_bytes_finish(&now->copies);
    if (unit != own_unit)
        gl_pointers_record_unit(recorder);
    if (bound && unbound)
        RECORD(recorder, glBindBuffer, GL_ARRAY_BUFFER, bound);
    gl_client_arrays_forget(context);
    context->client_arrays->recorded = now;
}

/* The replay compiles a display list with none of the program's arrays set, so all of them are recorded with it. */
static void record_all_arrays(GlRecorder *recorder, const GlDrawElements *elements)
{
    GlArrayCopies copies;
    gl_array_bytes_copy(recorder, elements, &copies);
    RECORD(recorder, glPushClientAttrib, GL_CLIENT_VERTEX_ARRAY_BIT);
    if (gl_context_has(recorder->context, 30, 0))
        RECORD(recorder, glBindVertexArray, 0);
    RECORD(recorder, glBindBuffer, GL_ARRAY_BUFFER, 0);
    RECORD(recorder, glBindBuffer, GL_ELEMENT_ARRAY_BUFFER, 0);
    for (size_t i = 0; i < copies.arrays.count; i++) {
        gl_pointers_record_select(recorder, &copies.arrays.at[i]);
        record_pointer(recorder, &copies.arrays.at[i], &copies.bytes[i]);
        gl_pointers_record_enable(recorder, &copies.arrays.at[i]);
    }
    gl_array_bytes_finish(&copies);
}

static bool needs_arrays(const GlRecorder *recorder)
{
    return recorder->self_contained || recorder->context->client_arrays->present;
}

/* Returns whether finish_draw() has anything to undo. */
static bool prepare_draw(GlRecorder *recorder, const GlDrawElements *elements)
{
    if (elements->vertices.failed || elements->instances.failed)
        gl_recorder_warn(recorder, WARNING_CONTENTS_NOT_READ,
                         "the program has no memory left to list a draw's vertices");
    if (!elements->vertices.count || !elements->instances.count)
        return false;
    gl_errors_suppress(recorder->context);
    if (recorder->self_contained)
        record_all_arrays(recorder, elements);
    else
        record_changed_arrays(recorder, elements);
    gl_errors_restore(recorder->context);
    return recorder->self_contained;
}

/* The same for vertices of one instance. */
static bool prepare_vertices(GlRecorder *recorder, GlRuns vertices)
{
    return prepare_draw(recorder, &(GlDrawElements){vertices, {.at = &(GlRun){0, 0}, .count = 1}});
}

static void finish_draw(GlRecorder *recorder, bool pushed)
{
    if (pushed)
        RECORD(recorder, glPopClientAttrib, 0);
}

static bool any_client_array(GlContext *context)
{
    GlArrays arrays;
    gl_arrays_read(context, &arrays, true);
    while (arrays.count && arrays.at[arrays.count - 1].buffer)
        arrays.count--;
    return arrays.count > 0;
}

/* A list of pointers to indices has no form in C, so it becomes a draw for each. */
static void record_one_by_one(const GlCall *call, GlRecorder *recorder)
{
    const GLsizei *counts = gl_call_pointer(call, FIELD_count);
    const GLint *bases = gl_call_pointer(call, FIELD_basevertex);
    const void *const *indices = gl_call_pointer(call, FIELD_indices);
    const char *modes = gl_call_pointer(call, FIELD_mode);
    GLenum mode = (GLenum)gl_call_number(call, FIELD_mode), type = (GLenum)gl_call_number(call, FIELD_type);
    int64_t count = gl_call_number(call, FIELD_drawcount) + gl_call_number(call, FIELD_primcount);
    for (int64_t i = 0; counts && indices && i < count; i++) {
        if (modes)
            memcpy(&mode, modes + i * gl_call_number(call, FIELD_modestride), sizeof mode);
        if (!indices[i] && !gl_get_integer(GL_ELEMENT_ARRAY_BUFFER_BINDING))
            gl_recorder_warn(recorder, WARNING_CONTENTS_NOT_READ,
                             "%s has a null pointer among its indices, for which some drivers skip all its draws",
                             call->command->name);
        if (bases)
            RECORD(recorder, glDrawElementsBaseVertex, mode, counts[i], type, indices[i], bases[i]);
        else
            RECORD(recorder, glDrawElements, mode, counts[i], type, indices[i]);
    }
}

static void record_with_offsets(const GlCall *call, GlRecorder *recorder, const void *bytes, size_t size,
                                const void *const *offsets)
{
    glMultiDrawElementsBaseVertex_args args = {0};
    memcpy(&args, call->args, call->command->arguments.size);
    args.indices = offsets;
    GLuint buffer = gl_objects_spare_name(call->context);
    RECORD(recorder, glGenBuffers, 1, &buffer);
    RECORD(recorder, glBindBuffer, GL_ELEMENT_ARRAY_BUFFER, buffer);
    RECORD(recorder, glBufferData, GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)size, bytes, GL_STREAM_DRAW);
    gl_recorder_add(recorder, call->id, &args);
    RECORD(recorder, glDeleteBuffers, 1, &buffer);
}

/* A shader that reads gl_DrawID could tell separate draws from one, so for it the indices go into a buffer. */
static bool record_through_buffer(const GlCall *call, GlRecorder *recorder)
{
    const glMultiDrawElements_args *args = call->args;
    if (!gl_programs_may_use_draw_id(call->context->group) || call->context->list ||
        gl_call_field(call, FIELD_modestride) || args->drawcount <= 1 || !args->count || !args->indices)
        return false;
    size_t size = 0, each = gl_type_size(args->type);
    for (GLsizei i = 0; i < args->drawcount; i++) {
        if (args->count[i] < 0 || !args->indices[i] ||
            !gl_memory_is_readable(args->indices[i], (size_t)args->count[i] * each))
            return false;
        size += (size_t)args->count[i] * each;
    }
    const void **offsets = gl_memory_for_capture((size_t)args->drawcount * sizeof *offsets + size);
    if (!offsets)
        return false;
    char *bytes = (char *)(offsets + args->drawcount);
    for (size_t i = 0, at = 0; i < (size_t)args->drawcount; at += (size_t)args->count[i++] * each) {
        offsets[i] = (const void *)at;
        memcpy(bytes + at, args->indices[i], (size_t)args->count[i] * each);
    }
    record_with_offsets(call, recorder, bytes, size, offsets);
    free(offsets);
    return true;
}

static bool has_index_pointers(const GlCall *call, const GlRecorder *recorder)
{
    const Field *count = gl_call_field(call, FIELD_count);
    return count && count->shape != SHAPE_VALUE && gl_call_field(call, FIELD_indices) &&
           (recorder->self_contained || !gl_get_integer(GL_ELEMENT_ARRAY_BUFFER_BINDING));
}

/* A driver may fetch all of the range that glDrawRangeElements promises, so that is made the range which is stored. One
 * that is in error stays so. */
static void record_with_true_range(const GlCall *call, GlRecorder *recorder, const GlDrawRange *range)
{
    glDrawRangeElementsBaseVertex_args args = {0};
    memcpy(&args, call->args, call->command->arguments.size);
    if (args.start <= args.end && range->first <= range->last) {
        args.start = (GLuint)(range->first - args.basevertex);
        args.end = (GLuint)(range->last - args.basevertex);
    } else if (args.start <= args.end && args.count > 0) {
        args.count = 0;
    }
    gl_recorder_add(recorder, call->id, &args);
}

void gl_client_arrays_record_draw(GlCall *call, GlRecorder *recorder)
{
    GlContext *context = call->context;
    bool pushed = false, has_range = false;
    GlDrawRange range;
    if (needs_arrays(recorder) && !context->in_primitive) {
        gl_errors_suppress(context);
        if (recorder->self_contained || any_client_array(context)) {
            GlDrawElements elements = {0};
            if ((has_range = gl_draw_range_find_exact(call, &range, &elements)))
                pushed = prepare_draw(recorder, &elements);
            else
                gl_recorder_warn(recorder, WARNING_CONTENTS_NOT_READ,
                                 "cannot tell which vertices %s reads from the program's memory", call->command->name);
            gl_draw_range_finish(&elements);
        }
        gl_errors_restore(context);
    }
    if (has_range && gl_call_field(call, FIELD_end) && gl_call_field(call, FIELD_indices))
        record_with_true_range(call, recorder, &range);
    else if (!(call->command->traits & TRAIT_several) || !has_index_pointers(call, recorder))
        gl_recorder_add_call(recorder, call);
    else if (!record_through_buffer(call, recorder))
        record_one_by_one(call, recorder);
    finish_draw(recorder, pushed);
}

void gl_client_arrays_record_pointer(GlCall *call, GlRecorder *recorder)
{
    GlContext *context = call->context;
    bool in_memory = context->flavour != ON_CORE && gl_call_pointer(call, FIELD_pointer) && !context->in_primitive &&
                     !gl_get_integer(GL_ARRAY_BUFFER_BINDING);
    context->client_arrays->present |= in_memory;
    if (in_memory && call->id != CMD_glInterleavedArrays)
        return;
    gl_client_arrays_forget(context);
    /* glInterleavedArrays also enables and disables. */
    gl_recorder_add_measured(recorder, (Extent){.kind = in_memory ? EXTENT_IGNORED : EXTENT_OFFSET}, call->id,
                             call->args);
}

/* EXT_vertex_array lets glEnable and glDisable take an array. The reset must know that they change a vertex array. */
void gl_client_arrays_record_enable(GlCall *call, GlRecorder *recorder)
{
    const GlContext *context = call->context;
    if (context->flavour != ON_COMPAT || context->list || context->in_primitive ||
        !gl_arrays_has_name(((const glEnable_args *)call->args)->cap))
        gl_recorder_add_call(recorder, call);
    else
        gl_recorder_add(recorder, call->id == CMD_glEnable ? CMD_glEnableClientState : CMD_glDisableClientState,
                        call->args);
}

void gl_client_arrays_record_begin(GlCall *call, GlRecorder *recorder)
{
    recorder->holding |= needs_arrays(recorder);
    gl_recorder_add_call(recorder, call);
}

void gl_client_arrays_record_element(GlCall *call, GlRecorder *recorder)
{
    GLint element = ((const glArrayElement_args *)call->args)->i;
    bool pushed = false, is_alone = !recorder->holding && needs_arrays(recorder);
    if (is_alone && !call->context->in_primitive) {
        pushed = prepare_vertices(recorder, (GlRuns){.at = &(GlRun){element, element}, .count = 1});
    } else if (is_alone) {
        gl_recorder_warn(recorder, WARNING_CONTENTS_NOT_READ,
                         "glArrayElement reads the program's memory within a glBegin from a display list");
    }
    gl_recorder_add_call(recorder, call);
    finish_draw(recorder, pushed);
}

void gl_client_arrays_release(GlRecorder *recorder)
{
    if (!recorder->holding)
        return;
    recorder->holding = false;
    GlRuns vertices = {0};
    for (const GlLogEntry *entry = NULL; (entry = gl_log_next(&recorder->held, entry));) {
        const glArrayElement_args *element = (const glArrayElement_args *)(entry + 1);
        if (gl_api.commands[entry->command].canonical == &gl_api.commands[CMD_glArrayElement])
            gl_draw_range_add_run(&vertices, element->i, element->i);
    }
    bool pushed = prepare_vertices(recorder, vertices);
    free(vertices.at);
    gl_recorder_add_log(recorder, &recorder->held);
    recorder->held.writer.size = 0;
    finish_draw(recorder, pushed);
}

void gl_client_arrays_record_end(GlCall *call, GlRecorder *recorder)
{
    gl_recorder_add_call(recorder, call);
    gl_client_arrays_release(recorder);
}
