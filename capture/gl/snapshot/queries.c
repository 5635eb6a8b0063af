#include "capture/gl/snapshot/queries.h"

#include "capture/gl/driver/get.h"
#include "capture/gl/snapshot/names.h"
#include "capture/gl/track/objects.h"
#include "capture/gl/track/queries.h"
#include "capture/gl/track/scopes.h"

#include <stdlib.h>

static bool is_open(const GlObject *object)
{
    const GlQuery *query = object->detail;
    if (!query || query->target == GL_TIMESTAMP)
        return false;
    GLint current = query->index
                        ? gl_get_parameter_at(CMD_glGetQueryIndexediv, query->target, query->index, GL_CURRENT_QUERY)
                        : gl_get_parameter(CMD_glGetQueryiv, query->target, GL_CURRENT_QUERY);
    return (GLuint)current == object->name;
}

void gl_snapshot_queries(GlContext *context)
{
    GlObjectList queries = gl_objects_list(context, CLASS_query);
    for (size_t i = 0; i < queries.count; i++) {
        GlRecorder recorder = gl_recorder_for(context, CLASS_query, queries.objects[i]->name, PHASE_CREATE);
        RECORD(&recorder, glGenQueries, 1, &queries.objects[i]->name);
    }
    free(queries.objects);
}

/* `value` stays as it is if the driver does not know `parameter`. */
static GLuint ask_query(GLuint name, GLenum parameter, GLuint value)
{
    GLuint buffer = (GLuint)gl_get_integer(GL_QUERY_BUFFER_BINDING);
    if (buffer)
        glBindBuffer(GL_QUERY_BUFFER, 0);
    glGetQueryObjectuiv(name, parameter, &value);
    if (buffer)
        glBindBuffer(GL_QUERY_BUFFER, buffer);
    return value;
}

/* The target of a query that only display lists have begun, which the hook does not see run. 0 if it has never been
 * begun. */
static GLenum find_target(GLuint name)
{
    return glIsQuery(name) ? ask_query(name, GL_QUERY_TARGET, GL_SAMPLES_PASSED) : 0;
}

void gl_snapshot_queries_result(GlContext *context, GLuint name)
{
    const GlObject *object = gl_objects_find(context, CLASS_query, name);
    GlQuery *query = gl_queries_detail(context, name);
    if (query && !query->target)
        query->target = find_target(name);
    if (!query || !query->target || query->begun == context->capture || query->restored == context->capture ||
        is_open(object))
        return;
    query->restored = context->capture;
    GLuint result = ask_query(name, GL_QUERY_RESULT, 0);
    GlRecorder recorder = query->spanned == context->capture
                              ? *context->frame
                              : gl_recorder_for(context, CLASS_query, name, PHASE_CONTENTS);
    GLenum target = query->target;
    bool countable = target == GL_SAMPLES_PASSED || target == GL_ANY_SAMPLES_PASSED ||
                     target == GL_ANY_SAMPLES_PASSED_CONSERVATIVE || target == GL_PRIMITIVES_GENERATED ||
                     target == GL_TRANSFORM_FEEDBACK_OVERFLOW || target == GL_TRANSFORM_FEEDBACK_STREAM_OVERFLOW;
    if (target != GL_TIMESTAMP)
        RECORD(&recorder, restore_query, name, target, countable ? result : 0);
    if (result && !countable)
        gl_recorder_warn(&recorder, WARNING_STATE_NOT_READ, "the replay cannot give query %u the result that it had",
                         name);
}

void gl_snapshot_queries_begin_open(GlRecorder *recorder)
{
    GlContext *context = recorder->context;
    GlObjectList queries = gl_objects_list(context, CLASS_query);
    for (size_t i = 0; i < queries.count; i++) {
        GlQuery *query = queries.objects[i]->detail;
        if (!is_open(queries.objects[i]))
            continue;
        query->spanned = context->capture;
        if (query->index)
            RECORD(recorder, glBeginQueryIndexed, query->target, query->index, queries.objects[i]->name);
        else
            RECORD(recorder, glBeginQuery, query->target, queries.objects[i]->name);
    }
    free(queries.objects);
    GlCondition condition = gl_scopes_condition(context);
    if (condition.query) {
        gl_snapshot_queries_result(context, condition.query);
        RECORD(recorder, glBeginConditionalRender, gl_names_live(recorder, CLASS_query, (GLint)condition.query),
               condition.mode);
    }
}
