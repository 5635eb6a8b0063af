/* Keeps the errors and debug messages of our own calls from the program. */
#include "capture/gl/dispatch.h"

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

/* The callback is swapped and not disabled, because glDisable would be compiled into an open display list. */
void gl_quiet_begin(GlContext *context)
{
    if (context->quiet++)
        return;
    GLenum error = take_errors();
    if (!context->error)
        context->error = error;
    context->muted = glIsEnabled(GL_DEBUG_OUTPUT);
    if (context->muted) {
        glGetPointerv(GL_DEBUG_CALLBACK_FUNCTION, &context->callback);
        glGetPointerv(GL_DEBUG_CALLBACK_USER_PARAM, &context->callback_data);
        glDebugMessageCallback((GLDEBUGPROC)ignore_message, NULL);
    }
}

void gl_quiet_end(GlContext *context)
{
    if (--context->quiet)
        return;
    if (context->muted)
        glDebugMessageCallback((GLDEBUGPROC)context->callback, context->callback_data);
    take_errors();
}

/* While the program's error was pending, the driver would have recorded no later one. */
void gl_give_error(GlCall *call)
{
    GlContext *context = call->context;
    gl_invoke(call);
    if (context->error && !context->in_primitive) {
        ((glGetError_args *)call->args)->result = context->error;
        context->error = GL_NO_ERROR;
    }
}
