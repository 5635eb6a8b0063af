#include "capture/gl/snapshot/vertex_arrays.h"

#include "capture/gl/driver/arrays.h"
#include "capture/gl/driver/get.h"
#include "capture/gl/snapshot/buffers.h"
#include "capture/gl/snapshot/names.h"
#include "capture/gl/state/pointers.h"
#include "capture/gl/track/deleted_buffers.h"
#include "capture/gl/track/objects.h"

#include <stdlib.h>

typedef struct ArrayLayout {
    GlRecorder *recorder;
    const GlObject *object;
    bool has_bindings; /* ARB_vertex_attrib_binding */
    GLuint bound;      /* to GL_ARRAY_BUFFER, by the calls so far; at first, no name */
    bool has_client_arrays;
} ArrayLayout;

static GLuint buffer_name(const ArrayLayout *layout, GLuint slot, GLuint name, bool needed)
{
    GlContext *context = layout->recorder->context;
    if (!gl_deleted_buffers_is_in_slot(context, layout->object, slot, name))
        return name;
    GLuint stand_in = gl_deleted_buffers_stand_in(context, layout->object, slot, name);
    if (!stand_in && needed)
        gl_names_warn_lost(layout->recorder, CLASS_buffer, name);
    return stand_in;
}

/* Whether a pointer call alone gives the attribute and the binding of its number all that they have. */
static bool is_plain(const ArrayLayout *layout, const GlArray *array)
{
    GLuint i = array->index;
    if (array->kind || !layout->has_bindings)
        return true;
    if (gl_get_parameter(CMD_glGetVertexAttribiv, i, GL_VERTEX_ATTRIB_BINDING) != (GLint)i ||
        gl_get_parameter(CMD_glGetVertexAttribiv, i, GL_VERTEX_ATTRIB_RELATIVE_OFFSET))
        return false;
    if (!array->buffer)
        return array->pointer || (array->size == 4 && array->type == GL_FLOAT && !array->normalized);
    return gl_get_integer64_at(GL_VERTEX_BINDING_OFFSET, i) == (GLint64)(uintptr_t)array->pointer &&
           (size_t)gl_get_integer_at(GL_VERTEX_BINDING_STRIDE, i) == gl_array_step(array);
}

static bool takes_formats(const ArrayLayout *layout)
{
    return layout->has_bindings && (layout->object || layout->recorder->context->flavour != ON_ES);
}

static void record_format(GlRecorder *recorder, const GlArray *a, unsigned flags)
{
    GLuint offset = (GLuint)gl_get_parameter(CMD_glGetVertexAttribiv, a->index, GL_VERTEX_ATTRIB_RELATIVE_OFFSET);
    if (a->is_long || a->integer)
        gl_recorder_add_flagged(recorder, flags, a->is_long ? CMD_glVertexAttribLFormat : CMD_glVertexAttribIFormat,
                                &(glVertexAttribIFormat_args){a->index, a->size, a->type, offset});
    else
        RECORD_AS(recorder, flags, glVertexAttribFormat, a->index, a->size, a->type, a->normalized, offset);
    RECORD_AS(recorder, flags, glVertexAttribBinding, a->index,
              (GLuint)gl_get_parameter(CMD_glGetVertexAttribiv, a->index, GL_VERTEX_ATTRIB_BINDING));
}

static void record_binding(const ArrayLayout *layout, GLuint index)
{
    GLuint buffer = buffer_name(layout, index, (GLuint)gl_get_integer_at(GL_VERTEX_BINDING_BUFFER, index), true);
    GLuint divisor = (GLuint)gl_get_integer_at(GL_VERTEX_BINDING_DIVISOR, index);
    RECORD_STATE(layout->recorder, !buffer, glBindVertexBuffer, index, buffer,
                 buffer ? gl_get_integer64_at(GL_VERTEX_BINDING_OFFSET, index) : 0,
                 gl_get_integer_at(GL_VERTEX_BINDING_STRIDE, index));
    RECORD_STATE(layout->recorder, !divisor, glVertexBindingDivisor, index, divisor);
}

/* Records an array that has never been set. The reset needs that if the frame gives it a pointer or a format. */
static void record_unset(ArrayLayout *layout, const GlArray *array)
{
    GlRecorder *recorder = layout->recorder;
    if (layout->bound)
        RECORD_AS(recorder, CALL_AT_DEFAULT, glBindBuffer, GL_ARRAY_BUFFER, layout->bound = 0);
    recorder->tag.flags |= CALL_AT_DEFAULT;
    gl_pointers_record(recorder, array, (Extent){.kind = EXTENT_OFFSET});
    recorder->tag.flags &= (uint16_t)~CALL_AT_DEFAULT;
    if (!array->kind && takes_formats(layout)) {
        record_format(recorder, array, CALL_AT_DEFAULT);
        record_binding(layout, array->index);
    }
}

static void record_plain(ArrayLayout *layout, const GlArray *array)
{
    GlRecorder *recorder = layout->recorder;
    GlContext *context = recorder->context;
    GLuint buffer = buffer_name(layout, array->buffer ? gl_array_slot(array) : 0, array->buffer, array->enabled);
    layout->has_client_arrays |= !array->buffer && array->pointer && context->flavour != ON_CORE;
    if (buffer && buffer != layout->bound)
        RECORD(recorder, glBindBuffer, GL_ARRAY_BUFFER, layout->bound = buffer);
    GlArray given = buffer && buffer != array->buffer && array->kind ? gl_array_as_floats(array) : *array;
    if (buffer)
        gl_pointers_record(recorder, &given, (Extent){.kind = EXTENT_OFFSET});
    else if (!array->pointer && !recorder->log)
        record_unset(layout, array);
    if (array->divisor || (!array->kind && gl_context_has(context, 33, 30)))
        RECORD_STATE(recorder, !array->divisor, glVertexAttribDivisor, array->index, array->divisor);
}

/* Whether record/deleted_vertices.h has a way to read the array, or the binding of its number. */
static bool can_be_passed_on(const GlContext *context, const GlObject *object, const GlArray *array)
{
    if (!gl_context_has(context, 32, 31) || !gl_get_supports(GL_TRANSFORM_FEEDBACK_BINDING))
        return false;
    return array->kind ? array->kind->input != NULL
                       : gl_get_supports(GL_MAX_VERTEX_ATTRIB_BINDINGS) && (object || context->flavour != ON_ES);
}

/* For the deleted buffers of the bound vertex array, which is `object` or the default one. Returns the stand-in for its
 * indices, or 0. */
static GLuint make_stand_ins(GlContext *context, GlObject *object, const GlArrays *arrays)
{
    for (const GlArray *array = arrays->at; array < arrays->at + arrays->count; array++) {
        GLuint slot = array->kind ? gl_array_slot(array) : array->index;
        GLuint name = array->kind ? array->buffer : (GLuint)gl_get_integer_at(GL_VERTEX_BINDING_BUFFER, slot);
        if (gl_deleted_buffers_is_in_slot(context, object, slot, name) && can_be_passed_on(context, object, array))
            gl_deleted_buffers_add_stand_in(context, object, slot, name, gl_snapshot_buffers_empty_stand_in(context));
    }
    return gl_snapshot_buffers_stand_in_at(context, GL_ELEMENT_ARRAY_BUFFER);
}

/* Records the bound vertex array, which is `object` or the default one. `elements` is a stand-in for its indices, or 0.
 * Returns whether it points to the program's memory. */
static bool record_layout(GlRecorder *recorder, const GlObject *object, const GlArrays *arrays, GLuint elements)
{
    ArrayLayout layout = {recorder, object, gl_get_supports(GL_MAX_VERTEX_ATTRIB_BINDINGS), UINT32_MAX, false};
    for (const GlArray *array = arrays->at; array < arrays->at + arrays->count; array++) {
        gl_pointers_record_select(recorder, array);
        if (is_plain(&layout, array)) {
            record_plain(&layout, array);
        } else {
            record_format(recorder, array, 0);
            record_binding(&layout, array->index);
        }
        gl_pointers_record_enable(recorder, array);
    }
    if (recorder->context->flavour & ON_FIXED)
        gl_pointers_record_unit(recorder);
    elements =
        elements ? elements : gl_names_live(recorder, CLASS_buffer, gl_get_integer(GL_ELEMENT_ARRAY_BUFFER_BINDING));
    RECORD_STATE(recorder, !elements, glBindBuffer, GL_ELEMENT_ARRAY_BUFFER, elements);
    return layout.has_client_arrays;
}

bool gl_snapshot_vertex_arrays(GlContext *context)
{
    bool has_client_arrays = false;
    GlObjectList arrays = gl_objects_list(context, CLASS_vertex_array);
    GLuint bound = (GLuint)gl_get_integer(GL_VERTEX_ARRAY_BINDING);
    for (size_t i = 0; i < arrays.count; i++) {
        GLuint name = arrays.objects[i]->name;
        bool is_made = glIsVertexArray(name);
        GlArrays attributes;
        GLuint elements = 0;
        if (is_made) {
            glBindVertexArray(name);
            gl_arrays_read(context, &attributes, false);
            elements = make_stand_ins(context, arrays.objects[i], &attributes);
        }
        GlRecorder recorder = gl_recorder_for(context, CLASS_vertex_array, name, PHASE_CREATE);
        RECORD(&recorder, glGenVertexArrays, 1, &name);
        if (!is_made)
            continue;
        RECORD(&recorder, glBindVertexArray, name);
        gl_names_record_label(&recorder, GL_VERTEX_ARRAY, name);
        recorder.tag.phase = PHASE_STATE;
        RECORD_AS(&recorder, CALL_PREAMBLE, glBindVertexArray, name);
        has_client_arrays |= record_layout(&recorder, arrays.objects[i], &attributes, elements);
    }
    if (arrays.count)
        glBindVertexArray(bound);
    free(arrays.objects);
    return has_client_arrays;
}

bool gl_snapshot_vertex_arrays_state(GlRecorder *recorder)
{
    bool has_client_arrays = false;
    GlContext *context = recorder->context;
    GLuint bound = (GLuint)gl_get_integer(GL_VERTEX_ARRAY_BINDING);
    if (gl_get_supports(GL_VERTEX_ARRAY_BINDING) && (!bound || context->flavour != ON_CORE))
        RECORD_STATE(recorder, !bound, glBindVertexArray, 0);
    if (context->flavour != ON_CORE) {
        if (bound)
            glBindVertexArray(0);
        GlArrays attributes;
        gl_arrays_read(context, &attributes, false);
        GLuint elements = recorder->log ? 0 : make_stand_ins(context, NULL, &attributes);
        has_client_arrays |= record_layout(recorder, NULL, &attributes, elements);
        if (bound)
            glBindVertexArray(bound);
    }
    if (bound)
        RECORD(recorder, glBindVertexArray, bound);
    if (context->flavour == ON_COMPAT && gl_get_integer(GL_PRIMITIVE_RESTART_NV) && !glIsEnabled(GL_PRIMITIVE_RESTART))
        RECORD(recorder, glEnableClientState, GL_PRIMITIVE_RESTART_NV);
    return has_client_arrays;
}
