#include "capture/gl/driver/errors.h"

#include "capture/gl/driver/routes.h"
#include "capture/os/float_mode.h"

typedef struct GlErrors {
    unsigned depth, count;
    GLenum pending; /* the program's */
    bool muted;     /* the program's debug callback is set aside, in the next two */
    void *callback, *callback_data;
} GlErrors;

const GlContextPart gl_errors_part = GL_PART(GlContext, errors, NULL);

static void ignore_message(void)
{
}

/* A driver may hold one error of each kind, and one that has lost its context reports that for ever. */
static GLenum take_errors(void)
{
    GLenum first = glGetError();
    for (int i = 0; first && i < 8 && glGetError(); i++)
        ;
    return first;
}

void gl_errors_clear(void)
{
    take_errors();
}

static void keep_errors(GlErrors *errors)
{
    GLenum error = take_errors();
    errors->count += error != GL_NO_ERROR;
    if (!errors->pending)
        errors->pending = error;
}

unsigned gl_errors_count(GlContext *context)
{
    keep_errors(context->errors);
    return context->errors->count;
}

/* The callback is swapped and not disabled, because glDisable would be compiled into an open display list. */
void gl_errors_suppress(GlContext *context)
{
    GlErrors *errors = context->errors;
    float_mode_enter();
    if (errors->depth++)
        return;
    keep_errors(errors);
    errors->muted = glIsEnabled(GL_DEBUG_OUTPUT);
    if (errors->muted) {
        glGetPointerv(GL_DEBUG_CALLBACK_FUNCTION, &errors->callback);
        glGetPointerv(GL_DEBUG_CALLBACK_USER_PARAM, &errors->callback_data);
        glDebugMessageCallback((GLDEBUGPROC)ignore_message, NULL);
    }
}

void gl_errors_restore(GlContext *context)
{
    GlErrors *errors = context->errors;
    if (--errors->depth == 0) {
        if (errors->muted)
            glDebugMessageCallback((GLDEBUGPROC)errors->callback, errors->callback_data);
        take_errors();
    }
    float_mode_leave();
}

/* While the program's error was pending, the driver would have recorded no later one. */
void gl_errors_get_error(GlCall *call)
{
    GlErrors *errors = call->context->errors;
    gl_routes_invoke(call);
    if (errors->pending && !call->context->in_primitive) {
        ((glGetError_args *)call->args)->result = errors->pending;
        errors->pending = GL_NO_ERROR;
    }
}
