#include "capture/gl/snapshot.h"

#include "capture/gl/arrays.h"
#include "capture/gl/orphans.h"
#include "capture/gl/state.h"

#include <stdlib.h>

typedef struct Layout {
    GlRecorder *recorder;
    const GlObject *object;
    bool has_bindings; /* ARB_vertex_attrib_binding */
    GLuint bound;      /* to GL_ARRAY_BUFFER, by the calls so far; at first, no name */
} Layout;

static GLuint buffer_name(const Layout *layout, GLuint slot, GLuint name, bool needed)
{
    GLuint found = name ? gl_orphans_buffer_name(layout->recorder->context, layout->object, slot, name) : 0;
    if (name && !found && needed)
        gl_record_lost(layout->recorder, CLASS_buffer, name);
    return found;
}

/* Whether a pointer call alone gives the attribute and the binding of its number all that they have. */
static bool is_plain(const Layout *layout, const GlArray *array)
{
    GLuint i = array->index;
    if (array->kind || !layout->has_bindings)
        return true;
    if (gl_parameter(CMD_glGetVertexAttribiv, i, GL_VERTEX_ATTRIB_BINDING) != (GLint)i ||
        gl_parameter(CMD_glGetVertexAttribiv, i, GL_VERTEX_ATTRIB_RELATIVE_OFFSET))
        return false;
    if (!array->buffer)
        return array->pointer || (array->size == 4 && array->type == GL_FLOAT && !array->normalized);
    return gl_integer64_at(GL_VERTEX_BINDING_OFFSET, i) == (GLint64)(uintptr_t)array->pointer &&
           (size_t)gl_integer_at(GL_VERTEX_BINDING_STRIDE, i) == gl_array_step(array);
}

static bool takes_formats(const Layout *layout)
{
    return layout->has_bindings && (layout->object || layout->recorder->context->flavour != ON_ES);
}

static void record_format(GlRecorder *recorder, const GlArray *a, unsigned flags)
{
    GLuint offset = (GLuint)gl_parameter(CMD_glGetVertexAttribiv, a->index, GL_VERTEX_ATTRIB_RELATIVE_OFFSET);
    if (a->is_long || a->integer)
        gl_record_flagged(recorder, flags, a->is_long ? CMD_glVertexAttribLFormat : CMD_glVertexAttribIFormat,
                          &(glVertexAttribIFormat_args){a->index, a->size, a->type, offset});
    else
        RECORD_AS(recorder, flags, glVertexAttribFormat, a->index, a->size, a->type, a->normalized, offset);
    RECORD_AS(recorder, flags, glVertexAttribBinding, a->index,
              (GLuint)gl_parameter(CMD_glGetVertexAttribiv, a->index, GL_VERTEX_ATTRIB_BINDING));
}

static void record_binding(const Layout *layout, GLuint index)
{
    GLuint buffer = buffer_name(layout, index, (GLuint)gl_integer_at(GL_VERTEX_BINDING_BUFFER, index), true);
    GLuint divisor = (GLuint)gl_integer_at(GL_VERTEX_BINDING_DIVISOR, index);
    RECORD_STATE(layout->recorder, !buffer, glBindVertexBuffer, index, buffer,
                 buffer ? gl_integer64_at(GL_VERTEX_BINDING_OFFSET, index) : 0,
                 gl_integer_at(GL_VERTEX_BINDING_STRIDE, index));
    RECORD_STATE(layout->recorder, !divisor, glVertexBindingDivisor, index, divisor);
}

/* For the reset, if the frame gives the array a pointer or a format. */
static void record_unset(Layout *layout, const GlArray *array)
{
    GlRecorder *recorder = layout->recorder;
    if (layout->bound)
        RECORD_AS(recorder, CALL_AT_DEFAULT, glBindBuffer, GL_ARRAY_BUFFER, layout->bound = 0);
    recorder->tag.flags |= CALL_AT_DEFAULT;
    gl_array_record_pointer(recorder, array, (Extent){.kind = EXTENT_OFFSET});
    recorder->tag.flags &= (uint16_t)~CALL_AT_DEFAULT;
    if (!array->kind && takes_formats(layout)) {
        record_format(recorder, array, CALL_AT_DEFAULT);
        record_binding(layout, array->index);
    }
}

static void record_plain(Layout *layout, const GlArray *array)
{
    GlRecorder *recorder = layout->recorder;
    GlContext *context = recorder->context;
    GLuint buffer = buffer_name(layout, array->buffer ? gl_array_slot(array) : 0, array->buffer, array->enabled);
    context->has_client_arrays |= !array->buffer && array->pointer && context->flavour != ON_CORE;
    if (buffer && buffer != layout->bound)
        RECORD(recorder, glBindBuffer, GL_ARRAY_BUFFER, layout->bound = buffer);
    if (buffer)
        gl_array_record_pointer(recorder, array, (Extent){.kind = EXTENT_OFFSET});
    else if (!array->pointer && !recorder->log)
        record_unset(layout, array);
    if (array->divisor || (!array->kind && gl_context_has(context, 33, 30)))
        RECORD_STATE(recorder, !array->divisor, glVertexAttribDivisor, array->index, array->divisor);
}

/* Of the bound vertex array, which is `object` or the default one. `elements` is a stand-in for its indices, or 0. */
static void record_layout(GlRecorder *recorder, const GlObject *object, GLuint elements)
{
    Layout layout = {recorder, object, gl_supports(GL_MAX_VERTEX_ATTRIB_BINDINGS), UINT32_MAX};
    GlArrays arrays;
    gl_arrays_read(recorder->context, &arrays, false);
    for (const GlArray *array = arrays.at; array < arrays.at + arrays.count; array++) {
        gl_array_record_select(recorder, array);
        if (is_plain(&layout, array)) {
            record_plain(&layout, array);
        } else {
            record_format(recorder, array, 0);
            record_binding(&layout, array->index);
        }
        gl_array_record_enable(recorder, array);
    }
    if (recorder->context->flavour & ON_FIXED)
        gl_arrays_record_unit(recorder);
    elements = elements ? elements : gl_live_name(recorder, CLASS_buffer, gl_integer(GL_ELEMENT_ARRAY_BUFFER_BINDING));
    RECORD_STATE(recorder, !elements, glBindBuffer, GL_ELEMENT_ARRAY_BUFFER, elements);
}

void gl_snapshot_vertex_arrays(GlContext *context)
{
    GlObjectList arrays = gl_objects_list(context, CLASS_vertex_array);
    GLuint bound = (GLuint)gl_integer(GL_VERTEX_ARRAY_BINDING);
    for (size_t i = 0; i < arrays.count; i++) {
        GLuint name = arrays.objects[i]->name;
        bool is_made = glIsVertexArray(name);
        if (is_made)
            glBindVertexArray(name);
        GLuint elements = is_made ? gl_orphans_record_buffers(context, arrays.objects[i]) : 0;
        GlRecorder recorder = gl_recorder(context, CLASS_vertex_array, name, PHASE_CREATE);
        RECORD(&recorder, glGenVertexArrays, 1, &name);
        if (!is_made)
            continue;
        RECORD(&recorder, glBindVertexArray, name);
        gl_record_label(&recorder, GL_VERTEX_ARRAY, name);
        recorder.tag.phase = PHASE_STATE;
        RECORD_AS(&recorder, CALL_PREAMBLE, glBindVertexArray, name);
        record_layout(&recorder, arrays.objects[i], elements);
    }
    if (arrays.count)
        glBindVertexArray(bound);
    free(arrays.objects);
}

void gl_record_vertex_state(GlRecorder *recorder)
{
    GlContext *context = recorder->context;
    GLuint bound = (GLuint)gl_integer(GL_VERTEX_ARRAY_BINDING);
    if (gl_supports(GL_VERTEX_ARRAY_BINDING) && (!bound || context->flavour != ON_CORE))
        RECORD_STATE(recorder, !bound, glBindVertexArray, 0);
    if (context->flavour != ON_CORE) {
        if (bound)
            glBindVertexArray(0);
        record_layout(recorder, NULL, recorder->log ? 0 : gl_orphans_record_buffers(context, NULL));
        if (bound)
            glBindVertexArray(bound);
    }
    if (bound)
        RECORD(recorder, glBindVertexArray, bound);
    if (context->flavour == ON_COMPAT && gl_integer(GL_PRIMITIVE_RESTART_NV) && !glIsEnabled(GL_PRIMITIVE_RESTART))
        RECORD(recorder, glEnableClientState, GL_PRIMITIVE_RESTART_NV);
}
