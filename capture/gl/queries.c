/* Queries and conditional rendering. A result cannot be set, only counted: where the frame uses one that was counted,
 * wholly or in part, before it began, the replay is told to draw that many samples (restore_query). */
#include "capture/gl/snapshot.h"

#include "capture/gl/buffers.h"
#include "capture/gl/dispatch.h"
#include "capture/gl/frame.h"
#include "capture/gl/state.h"

#include <stdlib.h>

typedef struct Query {
    GLenum target;
    GLuint index;
    uint32_t begun;   /* the capture within which it was last begun */
    uint32_t spanned; /* the capture at whose start it was under way */
    uint32_t restored;
} Query;

static Query *query_of(GlContext *context, GLuint name)
{
    return gl_object_detail(gl_object_find(context, CLASS_query, name), sizeof(Query), NULL);
}

void gl_track_query(GlCall *call)
{
    GlContext *context = call->context;
    GLuint name = (GLuint)gl_call_number(call, FIELD_id);
    if (name && context->flavour != ON_CORE)
        gl_object_add(context, CLASS_query, name);
    Query *query = query_of(context, name);
    if (query)
        *query = (Query){(GLenum)gl_call_number(call, FIELD_target), (GLuint)gl_call_number(call, FIELD_index),
                         .begun = context->capture == gl_frame_capture ? context->capture : 0};
}

void gl_track_condition(GlCall *call)
{
    call->context->condition = (GLuint)gl_call_number(call, FIELD_id);
    call->context->condition_mode = (GLenum)gl_call_number(call, FIELD_mode);
}

static bool is_open(const GlObject *object)
{
    const Query *query = object->detail;
    if (!query || query->target == GL_TIMESTAMP)
        return false;
    GLint current = query->index
                        ? gl_parameter_at(CMD_glGetQueryIndexediv, query->target, query->index, GL_CURRENT_QUERY)
                        : gl_parameter(CMD_glGetQueryiv, query->target, GL_CURRENT_QUERY);
    return (GLuint)current == object->name;
}

void gl_snapshot_queries(GlContext *context)
{
    GlObjectList queries = gl_objects_list(context, CLASS_query);
    for (size_t i = 0; i < queries.count; i++) {
        GlRecorder recorder = gl_recorder(context, CLASS_query, queries.objects[i]->name, PHASE_CREATE);
        RECORD(&recorder, glGenQueries, 1, &queries.objects[i]->name);
    }
    free(queries.objects);
}

/* `value` stays as it is if the driver does not know `parameter`. */
static GLuint ask_query(GLuint name, GLenum parameter, GLuint value)
{
    GLuint buffer = (GLuint)gl_integer(GL_QUERY_BUFFER_BINDING);
    if (buffer)
        glBindBuffer(GL_QUERY_BUFFER, 0);
    glGetQueryObjectuiv(name, parameter, &value);
    if (buffer)
        glBindBuffer(GL_QUERY_BUFFER, buffer);
    return value;
}

/* Of one that only display lists have begun, which the hook does not see run. 0 if it has never been begun. */
static GLenum find_target(GLuint name)
{
    return glIsQuery(name) ? ask_query(name, GL_QUERY_TARGET, GL_SAMPLES_PASSED) : 0;
}

static void record_result(GlContext *context, GLuint name)
{
    const GlObject *object = gl_object_find(context, CLASS_query, name);
    Query *query = query_of(context, name);
    if (query && !query->target)
        query->target = find_target(name);
    if (!query || !query->target || query->begun == context->capture || query->restored == context->capture ||
        is_open(object))
        return;
    query->restored = context->capture;
    GLuint result = ask_query(name, GL_QUERY_RESULT, 0);
    GlRecorder recorder =
        query->spanned == context->capture ? context->frame : gl_recorder(context, CLASS_query, name, PHASE_CONTENTS);
    GLenum target = query->target;
    bool countable = target == GL_SAMPLES_PASSED || target == GL_ANY_SAMPLES_PASSED ||
                     target == GL_ANY_SAMPLES_PASSED_CONSERVATIVE || target == GL_PRIMITIVES_GENERATED;
    if (target != GL_TIMESTAMP)
        RECORD(&recorder, restore_query, name, target, countable ? result : 0);
    if (result && !countable)
        gl_record_problem(&recorder, WARNING_STATE_NOT_READ, "the replay cannot give query %u the result that it had",
                          name);
}

/* Where the driver has just put a result from before the frame into a buffer, an upload does as well, for any kind. */
static bool record_written_result(const GlCall *call, GlRecorder *recorder)
{
    GlContext *context = call->context;
    const Field *params = gl_call_field(call, FIELD_params);
    const Query *query = params ? query_of(context, (GLuint)gl_call_number(call, FIELD_id)) : NULL;
    if (!query || query->begun == context->capture)
        return false;
    gl_buffer_record_upload(recorder, (GLuint)gl_integer(GL_QUERY_BUFFER_BINDING),
                            (size_t)(uintptr_t)gl_call_pointer(call, FIELD_params), params->type->size);
    return true;
}

/* For what takes a result into a buffer, or makes drawing depend on it. */
void gl_record_query_use(GlCall *call, GlRecorder *recorder)
{
    GlContext *context = call->context;
    if (context->in_primitive)
        return;
    gl_quiet_begin(context);
    bool to_memory = gl_call_field(call, FIELD_params) && !gl_integer(GL_QUERY_BUFFER_BINDING);
    bool uploaded = !to_memory && !recorder->log && record_written_result(call, recorder);
    if (!to_memory && !recorder->log && !uploaded)
        record_result(context, (GLuint)gl_call_number(call, FIELD_id));
    gl_quiet_end(context);
    if (!to_memory && !uploaded)
        gl_call_record(call, recorder);
}

void gl_record_open_queries(GlRecorder *recorder)
{
    GlContext *context = recorder->context;
    GlObjectList queries = gl_objects_list(context, CLASS_query);
    for (size_t i = 0; i < queries.count; i++) {
        Query *query = queries.objects[i]->detail;
        if (!is_open(queries.objects[i]))
            continue;
        query->spanned = context->capture;
        if (query->index)
            RECORD(recorder, glBeginQueryIndexed, query->target, query->index, queries.objects[i]->name);
        else
            RECORD(recorder, glBeginQuery, query->target, queries.objects[i]->name);
    }
    free(queries.objects);
    if (context->condition) {
        record_result(context, context->condition);
        RECORD(recorder, glBeginConditionalRender, gl_live_name(recorder, CLASS_query, (GLint)context->condition),
               context->condition_mode);
    }
}
