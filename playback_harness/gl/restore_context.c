/* The calls of restore.h for what belongs to one context, and so must be restored in it. */
#include "gl/contexts.h"

enum { SIDE = 1024 };

static bool has_version(int desktop, int embedded)
{
    int needed = epoxy_is_desktop_gl() ? desktop : embedded;
    return needed && epoxy_gl_version() >= needed;
}

/* Two triangles into a buffer that holds one. The program in use is changed to record them. */
static void overflow_feedback(void)
{
    GLuint program = (GLuint)harness_driver_integer(GL_CURRENT_PROGRAM), feedback, buffer;
    GLint their_feedback = harness_driver_integer(GL_TRANSFORM_FEEDBACK_BINDING),
          their_buffer = harness_driver_integer(GL_TRANSFORM_FEEDBACK_BUFFER_BINDING);
    glTransformFeedbackVaryings(program, 1, &(const char *){"gl_Position"}, GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(program);
    glGenTransformFeedbacks(1, &feedback);
    glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, feedback);
    glGenBuffers(1, &buffer);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
    glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, sizeof(GLfloat[3][4]), NULL, GL_STREAM_COPY);
    glBeginTransformFeedback(GL_TRIANGLES);
    glDrawArrays(GL_TRIANGLES, 0, 6);
    glEndTransformFeedback();
    glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, (GLuint)their_feedback);
    glBindBuffer(GL_TRANSFORM_FEEDBACK_BUFFER, (GLuint)their_buffer);
    glDeleteTransformFeedbacks(1, &feedback);
    glDeleteBuffers(1, &buffer);
}

static void draw_count(GLenum target, GLuint count)
{
    if (target == GL_TRANSFORM_FEEDBACK_OVERFLOW || target == GL_TRANSFORM_FEEDBACK_STREAM_OVERFLOW) {
        overflow_feedback();
        return;
    }
    if (target == GL_PRIMITIVES_GENERATED) {
        glEnable(GL_RASTERIZER_DISCARD);
        glDrawArraysInstanced(GL_POINTS, 0, 1, (GLsizei)count);
        glDisable(GL_RASTERIZER_DISCARD);
        return;
    }
    while (count > 0) {
        GLuint width = count < SIDE ? count : SIDE, height = count / width < SIDE ? count / width : SIDE;
        glViewport(0, 0, (GLsizei)width, (GLsizei)height);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        count -= width * height;
    }
}

void restore_query(GLuint query, GLenum target, GLuint count)
{
    static const GLenum HINDRANCES[] = {GL_SCISSOR_TEST, GL_CULL_FACE, GL_RASTERIZER_DISCARD};
    enum { HINDRANCE_COUNT = sizeof HINDRANCES / sizeof *HINDRANCES };
    if (count == 0) {
        glBeginQuery(target, query);
        glEndQuery(target);
        return;
    }
    GLint viewport[4], their_program = harness_driver_integer(GL_CURRENT_PROGRAM),
                       their_array = harness_driver_integer(GL_VERTEX_ARRAY_BINDING);
    GLint their_framebuffer = harness_driver_integer(GL_DRAW_FRAMEBUFFER_BINDING),
          their_renderbuffer = harness_driver_integer(GL_RENDERBUFFER_BINDING);
    GLboolean enabled[HINDRANCE_COUNT];
    glGetIntegerv(GL_VIEWPORT, viewport);
    for (int i = 0; i < HINDRANCE_COUNT; i++) {
        enabled[i] = glIsEnabled(HINDRANCES[i]);
        glDisable(HINDRANCES[i]);
    }

    GLuint program = harness_driver_cover_program("out highp vec4 color; void main() { color = vec4(1); }\n");
    GLuint array, framebuffer, renderbuffer;
    glUseProgram(program);
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_R8, SIDE, SIDE);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
    glBeginQuery(target, query);
    draw_count(target, count);
    glEndQuery(target);

    glUseProgram((GLuint)their_program);
    glBindVertexArray((GLuint)their_array);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)their_framebuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, (GLuint)their_renderbuffer);
    glViewport(viewport[0], viewport[1], viewport[2], viewport[3]);
    for (int i = 0; i < HINDRANCE_COUNT; i++)
        if (enabled[i])
            glEnable(HINDRANCES[i]);
    glDeleteProgram(program);
    glDeleteVertexArrays(1, &array);
    glDeleteFramebuffers(1, &framebuffer);
    glDeleteRenderbuffers(1, &renderbuffer);
}

static void end_queries(void)
{
    static const GLenum TARGETS[][2] = {
        {GL_SAMPLES_PASSED, GL_SAMPLES_PASSED},
        {GL_ANY_SAMPLES_PASSED, GL_ANY_SAMPLES_PASSED},
        {GL_ANY_SAMPLES_PASSED_CONSERVATIVE, GL_ANY_SAMPLES_PASSED_CONSERVATIVE},
        {GL_TIME_ELAPSED, GL_TIME_ELAPSED},
        {GL_PRIMITIVES_GENERATED, GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN},
        {GL_TRANSFORM_FEEDBACK_OVERFLOW, GL_CLIPPING_OUTPUT_PRIMITIVES},
        {GL_GEOMETRY_SHADER_INVOCATIONS, GL_GEOMETRY_SHADER_INVOCATIONS},
    };
    GLint streams = has_version(40, 0) ? harness_driver_integer(GL_MAX_VERTEX_STREAMS) : 1;
    for (size_t i = 0; i < sizeof TARGETS / sizeof *TARGETS; i++) {
        for (GLenum target = TARGETS[i][0]; target <= TARGETS[i][1]; target++) {
            glEndQuery(target);
            for (GLint stream = 1; stream < streams; stream++)
                glEndQueryIndexed(target, (GLuint)stream);
        }
    }
}

static void empty_stack(GLenum mode, GLenum depth)
{
    glMatrixMode(mode);
    for (GLint level = harness_driver_integer(depth); level > 1; level--)
        glPopMatrix();
}

static void empty_fixed_function_stacks(void)
{
    for (GLint level = harness_driver_integer(GL_ATTRIB_STACK_DEPTH); level > 0; level--)
        glPopAttrib();
    for (GLint level = harness_driver_integer(GL_CLIENT_ATTRIB_STACK_DEPTH); level > 0; level--)
        glPopClientAttrib();
    GLint mode = harness_driver_integer(GL_MATRIX_MODE), active = harness_driver_integer(GL_ACTIVE_TEXTURE);
    for (GLint unit = harness_driver_integer(has_version(20, 0) ? GL_MAX_TEXTURE_COORDS : GL_MAX_TEXTURE_UNITS) - 1;
         unit >= 0; unit--) {
        glActiveTexture(GL_TEXTURE0 + unit);
        empty_stack(GL_TEXTURE, GL_TEXTURE_STACK_DEPTH);
    }
    for (GLint i = 0; i < harness_driver_integer(GL_MAX_PROGRAM_MATRICES_ARB); i++)
        empty_stack(GL_MATRIX0_ARB + i, GL_CURRENT_MATRIX_STACK_DEPTH_ARB);
    empty_stack(GL_PROJECTION, GL_PROJECTION_STACK_DEPTH);
    empty_stack(GL_MODELVIEW, GL_MODELVIEW_STACK_DEPTH);
    glActiveTexture((GLenum)active);
    glMatrixMode((GLenum)mode);
}

/* Ending what is not under way is an error with no other effect, and some of it cannot be asked about. */
void unwind_context(void)
{
    if (has_version(30, 0) || epoxy_has_gl_extension("GL_NV_conditional_render"))
        glEndConditionalRender();
    if (has_version(30, 30))
        glEndTransformFeedback();
    if (has_version(15, 30))
        end_queries();
    if (epoxy_is_desktop_gl() && harness_contexts_fixed_function())
        glRenderMode(GL_RENDER);
    if (harness_contexts_fixed_function())
        empty_fixed_function_stacks();
    for (GLint level = harness_driver_integer(GL_DEBUG_GROUP_STACK_DEPTH); level > 1; level--)
        glPopDebugGroup();
    harness_driver_clear_errors();
}

/* Setting a clip plane needs the inverse, and a plane of zeros is the same under any matrix. */
void classify_modelview(void)
{
    for (GLint i = 0; i < harness_driver_integer(GL_MAX_CLIP_PLANES); i++) {
        GLdouble wide[4] = {0};
        GLfloat narrow[4] = {0};
        bool desktop = epoxy_is_desktop_gl(), zero = true;
        desktop ? glGetClipPlane(GL_CLIP_PLANE0 + i, wide) : glGetClipPlanef(GL_CLIP_PLANE0 + i, narrow);
        for (int part = 0; part < 4; part++)
            zero &= wide[part] == 0 && narrow[part] == 0;
        if (zero) {
            desktop ? glClipPlane(GL_CLIP_PLANE0 + i, wide) : glClipPlanef(GL_CLIP_PLANE0 + i, narrow);
            return;
        }
    }
}

void reset_raster_position(void)
{
    for (GLint unit = 0; unit < harness_driver_integer(GL_MAX_TEXTURE_COORDS); unit++)
        glMultiTexCoord2f(GL_TEXTURE0 + unit, 0, 0);
    glFogi(GL_FOG_COORD_SRC, GL_FRAGMENT_DEPTH);
    glDepthRange(0, 1);
    glColor3f(1, 1, 1);
    glSecondaryColor3f(0, 0, 0);
    glWindowPos2f(0, 0);
}

static void clear_parameters(GLenum target, GLenum limit, PFNGLPROGRAMENVPARAMETERS4FVEXTPROC set)
{
    enum { BATCH = 256 };
    static const GLfloat ZEROS[BATCH][4];
    GLint count = 0;
    glGetProgramivARB(target, limit, &count);
    for (GLint first = 0; first < count; first += BATCH)
        set(target, (GLuint)first, count - first < BATCH ? count - first : BATCH, ZEROS[0]);
}

void clear_local_parameters(GLenum target)
{
    clear_parameters(target, GL_MAX_PROGRAM_LOCAL_PARAMETERS_ARB, glProgramLocalParameters4fvEXT);
}

void clear_environment_parameters(GLenum target)
{
    clear_parameters(target, GL_MAX_PROGRAM_ENV_PARAMETERS_ARB, glProgramEnvParameters4fvEXT);
}
