#include "capture/gl/shaders/own_draw.h"

#include "capture/gl/driver/get.h"
#include "capture/gl/track/feedback.h"

static void attach_shader(const GlContext *context, GLuint program, GLenum stage, const char *text)
{
    const char *version = context->flavour == ON_COMPAT ? "#version 150 compatibility\n"
                          : context->flavour == ON_CORE ? "#version 150\n"
                                                        : "#version 300 es\n";
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 2, ((const char *[]){version, text}), NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

GLuint gl_own_draw_program(const GlContext *context, const char *vertex)
{
    GLuint program = glCreateProgram();
    attach_shader(context, program, GL_VERTEX_SHADER, vertex);
    attach_shader(context, program, GL_FRAGMENT_SHADER, "void main() {}\n");
    return program;
}

static bool would_be_noticed(const GlContext *context)
{
    static const GLenum counters[] = {GL_PRIMITIVES_GENERATED, GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN,
                                      GL_VERTICES_SUBMITTED, GL_PRIMITIVES_SUBMITTED, GL_VERTEX_SHADER_INVOCATIONS};
    for (size_t i = 0; i < COUNT_OF(counters); i++)
        if (gl_get_parameter(CMD_glGetQueryiv, counters[i], GL_CURRENT_QUERY))
            return true;
    return context->list || (context->flavour == ON_COMPAT && gl_get_integer(GL_RENDER_MODE) != GL_RENDER);
}

/* Whether the program in use can be put in use again, after another. */
static bool keep_program(const GlContext *context, GlOwnDraw *saved)
{
    saved->program = (GLuint)gl_get_integer(GL_CURRENT_PROGRAM);
    saved->holder = 0;
    if (saved->program && !gl_get_parameter(CMD_glGetProgramiv, saved->program, GL_LINK_STATUS))
        return false;
    if (!saved->program || !gl_get_parameter(CMD_glGetProgramiv, saved->program, GL_DELETE_STATUS))
        return true;
    if (!gl_context_has(context, 41, 31))
        return false;
    glGenProgramPipelines(1, &saved->holder);
    glActiveShaderProgram(saved->holder, saved->program);
    return true;
}

static bool take_over(GlContext *context, GLuint program, GlOwnDraw *saved)
{
    saved->condition = gl_scopes_condition(context);
    if (!gl_get_parameter(CMD_glGetProgramiv, program, GL_LINK_STATUS) ||
        (saved->condition.query && !glIsQuery(saved->condition.query)) || !keep_program(context, saved))
        return false;
    for (int stage = 0; stage < GL_STAGES; stage++)
        saved->subroutine_counts[stage] = gl_uniforms_read_subroutines(stage, saved->subroutines[stage]);
    saved->feeds_back = gl_feedback_is_running();
    saved->discards = glIsEnabled(GL_RASTERIZER_DISCARD);
    if (saved->feeds_back)
        glPauseTransformFeedback();
    if (saved->condition.query)
        glEndConditionalRender();
    glUseProgram(program);
    glEnable(GL_RASTERIZER_DISCARD);
    return true;
}

bool gl_own_draw_begin(GlContext *context, GLuint program, GlOwnDraw *saved)
{
    return !would_be_noticed(context) && take_over(context, program, saved);
}

bool gl_own_draw_begin_dispatch(GlContext *context, GLuint program, GlOwnDraw *saved)
{
    return !context->list && !gl_get_parameter(CMD_glGetQueryiv, GL_COMPUTE_SHADER_INVOCATIONS, GL_CURRENT_QUERY) &&
           take_over(context, program, saved);
}

void gl_own_draw_end(const GlOwnDraw *saved)
{
    if (!saved->discards)
        glDisable(GL_RASTERIZER_DISCARD);
    glUseProgram(saved->program);
    if (saved->holder)
        glDeleteProgramPipelines(1, &saved->holder);
    for (int stage = 0; stage < GL_STAGES; stage++)
        if (saved->subroutine_counts[stage])
            glUniformSubroutinesuiv(gl_uniforms_stages[stage], saved->subroutine_counts[stage],
                                    saved->subroutines[stage]);
    if (saved->condition.query)
        glBeginConditionalRender(saved->condition.query, saved->condition.mode);
    if (saved->feeds_back)
        glResumeTransformFeedback();
}
