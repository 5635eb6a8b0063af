#include "capture/gl/winsys/no_error.h"

#include "capture/core/spool_writer.h"
#include "capture/gl/driver/errors.h"
#include "capture/gl/driver/get.h"
#include "capture/gl/driver/routes.h"
#include "capture/gl/track/execute.h"

/* The same in GLX and EGL. */
enum { NO_ERROR_ATTRIBUTE = 0x31B3 };

/* The attribute stays, as false, so that a driver which does not know it still refuses it. */
const int *gl_no_error_withhold(GlContext *like, const int *list)
{
    bool is_whole = like->attribute_count < GL_ATTRIBUTE_LIMIT;
    like->poses_as_no_error = is_whole && gl_context_attribute(like, NO_ERROR_ATTRIBUTE, false);
    if (!like->poses_as_no_error)
        return list;
    for (size_t i = 0; i < like->attribute_count; i += 2)
        if (like->attributes[i] == NO_ERROR_ATTRIBUTE)
            like->attributes[i + 1] = false;
    like->attributes[like->attribute_count] = list[like->attribute_count];
    return like->attributes;
}

static bool has_flags(const GlContext *context)
{
    return gl_context_has(context, 30, 32);
}

void gl_no_error_identify(GlContext *context)
{
    context->is_no_error = has_flags(context) && (gl_get_integer(GL_CONTEXT_FLAGS) & GL_CONTEXT_FLAG_NO_ERROR_BIT);
    if (context->poses_as_no_error)
        gl_routes_hook_traits(TRAIT_lists_extensions);
}

bool gl_no_error_refuses_capture(const GlContext *context)
{
    if (context->is_no_error)
        spool_abandon("the driver is set not to check for OpenGL errors, so reading the program's state could harm it; "
                      "run it with MESA_NO_ERROR=0 and mesa_no_error=false");
    return context->is_no_error;
}

void gl_no_error_get_error(GlCall *call)
{
    glGetError_args *args = call->args;
    gl_errors_get_error(call);
    if (call->context->poses_as_no_error && args->result != GL_OUT_OF_MEMORY && args->result != GL_CONTEXT_LOST)
        args->result = GL_NO_ERROR;
}

/* The bit lies in the first four bytes of a 64-bit answer too. */
void gl_no_error_get_integer(GlCall *call)
{
    const glGetIntegerv_args *args = call->args;
    gl_execute(call);
    if (args->pname == GL_CONTEXT_FLAGS && args->data && call->context->poses_as_no_error && has_flags(call->context))
        *args->data |= GL_CONTEXT_FLAG_NO_ERROR_BIT;
}
