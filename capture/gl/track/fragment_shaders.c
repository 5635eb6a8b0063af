#include "capture/gl/track/fragment_shaders.h"

#include "capture/gl/encode/log.h"
#include "capture/gl/encode/recorder.h"
#include "capture/gl/track/objects.h"

#include <string.h>

typedef struct GlFragmentShaders {
    GlObject *defining; /* holds a reference */
    GLuint bound;
    GLfloat constants[GL_SHADER_CONSTANTS][4];
} GlFragmentShaders;

static void stop_defining(GlContext *context)
{
    gl_objects_release(context->fragment_shaders->defining);
    context->fragment_shaders->defining = NULL;
}

const GlContextPart gl_fragment_shaders_part = GL_PART(GlContext, fragment_shaders, stop_defining);

bool gl_fragment_shaders_is_defining(const GlContext *context)
{
    return context->fragment_shaders->defining != NULL;
}

GLuint gl_fragment_shaders_binding(const GlContext *context)
{
    return context->fragment_shaders->bound;
}

const GLfloat *gl_fragment_shaders_constant(const GlContext *context, GLuint index)
{
    return context->fragment_shaders->constants[index];
}

void gl_fragment_shaders_bound(GlCall *call)
{
    call->context->fragment_shaders->bound = ((const glBindFragmentShaderATI_args *)call->args)->id;
}

static void finish_log(void *detail)
{
    gl_log_finish(detail);
}

static void start_defining(GlContext *context)
{
    GlObject *shader = gl_objects_add(context, CLASS_fragment_shader, context->fragment_shaders->bound);
    GlLog *log = gl_objects_detail(shader, sizeof *log, finish_log);
    if (!log)
        return;
    gl_log_finish(log);
    context->fragment_shaders->defining = gl_objects_hold(shader);
}

/* A constant that is set within a shader's definition belongs to that shader. */
void gl_fragment_shaders_log(GlCall *call)
{
    GlContext *context = call->context;
    GlFragmentShaders *shaders = context->fragment_shaders;
    if (call->id == CMD_glBeginFragmentShaderATI && !shaders->defining)
        start_defining(context);
    if (shaders->defining) {
        gl_recorder_add_call(&(GlRecorder){.context = context, .log = shaders->defining->detail}, call);
        if (call->id == CMD_glEndFragmentShaderATI)
            stop_defining(context);
    } else if (call->id == CMD_glSetFragmentShaderConstantATI) {
        const glSetFragmentShaderConstantATI_args *args = call->args;
        if (args->dst - GL_CON_0_ATI < GL_SHADER_CONSTANTS)
            memcpy(shaders->constants[args->dst - GL_CON_0_ATI], args->value, sizeof shaders->constants[0]);
    }
}
