#include "capture/gl/track/scopes.h"

typedef struct GlScopes {
    GlCondition condition;
} GlScopes;

const GlContextPart gl_scopes_part = GL_PART(GlContext, scopes, NULL);

GlCondition gl_scopes_condition(const GlContext *context)
{
    return context->scopes->condition;
}

void gl_scopes_primitive_begun(GlCall *call)
{
    bool is_valid = ((const glBegin_args *)call->args)->mode <= GL_PATCHES;
    __atomic_store_n(&call->context->in_primitive, is_valid, __ATOMIC_RELEASE);
}

void gl_scopes_primitive_ended(GlCall *call)
{
    __atomic_store_n(&call->context->in_primitive, false, __ATOMIC_RELEASE);
}

/* The command that ends one has no parameters, so both read as 0. */
void gl_scopes_condition_set(GlCall *call)
{
    call->context->scopes->condition =
        (GlCondition){(GLuint)gl_call_number(call, FIELD_id), (GLenum)gl_call_number(call, FIELD_mode)};
}
