#include "capture/gl/track/queries.h"

#include "capture/gl/track/objects.h"

GlQuery *gl_queries_detail(GlContext *context, GLuint name)
{
    return gl_objects_detail(gl_objects_find(context, CLASS_query, name), sizeof(GlQuery), NULL);
}

void gl_queries_begun(GlCall *call)
{
    GlContext *context = call->context;
    GLuint name = (GLuint)gl_call_number(call, FIELD_id);
    if (name && context->flavour != ON_CORE)
        gl_objects_add(context, CLASS_query, name);
    GlQuery *query = gl_queries_detail(context, name);
    if (query)
        *query = (GlQuery){(GLenum)gl_call_number(call, FIELD_target), (GLuint)gl_call_number(call, FIELD_index),
                           .begun = gl_context_joined_capture(context)};
}
