#include "capture/gl/record/multi_binds.h"

#include "capture/gl/driver/buffer.h"
#include "capture/gl/driver/errors.h"
#include "capture/gl/driver/get.h"
#include "capture/gl/driver/routes.h"
#include "capture/gl/encode/recorder.h"
#include "capture/gl/track/execute.h"

#include <string.h>

/* Room for the arguments of any of the commands. */
typedef union MultiBindArguments {
    glBindBuffersRange_args ranges;
    glVertexArrayVertexBuffers_args vertex_buffers;
} MultiBindArguments;

static GLint count_points(const GlCall *call)
{
    if (gl_call_field(call, FIELD_target)) {
        const GlIndexedTarget *indexed = gl_buffer_indexed_target((GLenum)gl_call_number(call, FIELD_target));
        return indexed ? gl_get_integer(indexed->limit) : 0;
    }
    return gl_get_integer(gl_call_field(call, FIELD_strides)    ? GL_MAX_VERTEX_ATTRIB_BINDINGS
                          : call->id == CMD_glBindImageTextures ? GL_MAX_IMAGE_UNITS
                                                                : GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS);
}

/* The call for `count` of its objects, after the first `skipped`. */
static GlCall part_of(const GlCall *call, GLuint skipped, GLuint count, MultiBindArguments *arguments)
{
    const Type *type = &call->command->arguments;
    char *bytes = memcpy(arguments, call->args, type->size);
    GLuint first = (GLuint)gl_call_number(call, FIELD_first) + skipped;
    memcpy(bytes + gl_call_field(call, FIELD_first)->offset, &first, sizeof first);
    memcpy(bytes + gl_call_field(call, FIELD_count)->offset, &count, sizeof count);
    for (const Field *field = type->fields; field < type->fields + type->field_count; field++) {
        const char *elements = gl_call_pointer(call, field->id);
        if (!elements)
            continue;
        elements += (size_t)skipped * field->type->size;
        memcpy(bytes + field->offset, &elements, sizeof elements);
    }
    GlCall part = *call;
    part.args = arguments;
    return part;
}

/* Binding an object again changes nothing, and neither does failing again. */
static bool was_bound(const GlCall *call, GLuint index)
{
    MultiBindArguments arguments;
    GlCall one = part_of(call, index, 1, &arguments);
    gl_errors_clear();
    gl_routes_invoke(&one);
    return glGetError() == GL_NO_ERROR;
}

/* A series that runs past the last binding point binds nothing. */
static void record_what_worked(const GlCall *call)
{
    int64_t count = (GLsizei)gl_call_number(call, FIELD_count);
    if (count < 0 || gl_call_number(call, FIELD_first) + count > count_points(call))
        return;
    for (GLuint begin = 0, end = 0; begin < count; begin = ++end) {
        while (end < count && was_bound(call, end))
            end++;
        MultiBindArguments arguments;
        GlCall run = part_of(call, begin, end - begin, &arguments);
        if (end > begin)
            gl_recorder_add_call(call->context->frame, &run);
    }
}

void gl_multi_binds_bind(GlCall *call)
{
    GlContext *context = call->context;
    if (context->in_primitive) {
        gl_execute(call);
        return;
    }
    gl_recorder_add_flagged(context->frame, CALL_ATTEMPT, call->id, call->args);
    unsigned errors = gl_errors_count(context);
    gl_execute(call);
    if (gl_errors_count(context) == errors) {
        gl_recorder_add_call(context->frame, call);
        return;
    }
    gl_errors_suppress(context);
    record_what_worked(call);
    gl_errors_restore(context);
}
