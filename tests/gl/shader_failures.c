/* Shaders that fail for the program too leave the replay quiet; shader_failures.sh breaks the others. */
// variants: glx+compat egl+es
// expect: allow_failure\(\);
// expect: check_pipeline\(
#include "tests/kit/gl_tiles.h"

#include <stdio.h>
#include <string.h>

static GLuint early, broken, pipeline;

static GLuint separable(GLenum stage, const char *body)
{
    char text[512];
    snprintf(text, sizeof text, "#version %s\n%s", kit_is_es() ? "310 es\nprecision highp float;" : "430", body);
    return glCreateShaderProgramv(stage, 1, (const char *[]){text});
}

static void assemble(const char *text)
{
    if (!kit_is_es())
        glProgramStringARB(GL_FRAGMENT_PROGRAM_ARB, GL_PROGRAM_FORMAT_ASCII_ARB, (GLsizei)strlen(text), text);
}

static void setup(void)
{
    early = kit_painter("uniform float early;", "uv, early, 1.0");
    broken = separable(GL_FRAGMENT_SHADER, "never compiled");
    glGenProgramPipelines(1, &pipeline);
    glUseProgramStages(pipeline, GL_VERTEX_SHADER_BIT,
                       separable(GL_VERTEX_SHADER, "out vec2 passed;\nvoid main() {\n"
                                                   "    passed = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;\n"
                                                   "    gl_Position = vec4(passed * 2.0 - 1.0, 0.0, 1.0);\n}\n"));
    glUseProgramStages(pipeline, GL_FRAGMENT_SHADER_BIT,
                       separable(GL_FRAGMENT_SHADER, "in vec2 passed; /* taken */\nout vec4 colour;\n"
                                                     "void main() { colour = vec4(passed, 1.0, 1.0); }\n"));
}

static void fail_in_frame(void)
{
    GLuint shader = glCreateShader(GL_FRAGMENT_SHADER), program = glCreateProgram();
    glShaderSource(shader, 1, (const char *[]){"nor this"}, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glLinkProgram(program);
    glDeleteShader(shader);
    glDeleteProgram(program);
    glUseProgram(broken);
    assemble("!!ARBfp1.0\nnor this\n");
    glGetError();
}

static void draw(int frame)
{
    kit_tiles_begin();
    fail_in_frame();
    kit_paint(early);
    GLuint late = kit_painter("uniform float late;", "late, uv, 1.0");
    glUseProgram(late);
    glUniform1f(glGetUniformLocation(late, "late"), 0.2F * (float)frame);
    kit_paint(late);
    assemble("!!ARBfp1.0\nMOV result.color, fragment.color;\nEND\n");
    glBindProgramPipeline(pipeline);
    kit_paint(0);
    glDeleteProgram(late);
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
