#include "gl/driver.h"

#include "core/manifest.h"
#include "core/stage.h"

#include <stdio.h>
#include <stdlib.h>

const GLenum harness_driver_stages[HARNESS_STAGES] = {GL_VERTEX_SHADER,          GL_TESS_CONTROL_SHADER,
                                                      GL_TESS_EVALUATION_SHADER, GL_GEOMETRY_SHADER,
                                                      GL_FRAGMENT_SHADER,        GL_COMPUTE_SHADER};

GLint harness_driver_integer(GLenum name)
{
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

/* A frame may ask for more than any machine has, and have done without it in the program too. */
static void report_lack_of_memory(void)
{
    static bool told;
    if (harness_stage == HARNESS_SETTING_UP || harness_memory_is_short())
        harness_fail("the driver ran out of memory; " HARNESS_MEMORY_REMEDY);
    if (!told)
        fputs("replay: the driver ran out of memory, so pixels may differ; " HARNESS_MEMORY_REMEDY "\n", stderr);
    told = true;
}

void harness_driver_clear_errors(void)
{
    GLenum error;
    for (int i = 0; i < 8 && (error = glGetError()) != GL_NO_ERROR; i++)
        if (error == GL_OUT_OF_MEMORY)
            report_lack_of_memory();
}

static void attach_shader(GLuint program, GLenum stage, const char *text)
{
    const char *strings[] = {epoxy_is_desktop_gl() ? "#version 140\n" : "#version 300 es\nprecision highp int;\n",
                             text};
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 2, strings, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

HarnessAlignment harness_driver_coarser_alignment(GLenum limit, const char *key)
{
    char *text = harness_manifest_find("driver", key);
    long captured = text ? strtol(text, NULL, 10) : 0;
    long here = captured > 0 ? harness_driver_integer(limit) : 0;
    free(text);
    harness_driver_clear_errors();
    return here > 0 && captured % here ? (HarnessAlignment){captured, here} : (HarnessAlignment){0};
}

GLuint harness_driver_cover_program(const char *fragment)
{
    GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER,
                  "void main() { gl_Position = vec4((gl_VertexID & 1) * 4 - 1, (gl_VertexID & 2) * 2 - 1, 0, 1); }\n");
    attach_shader(program, GL_FRAGMENT_SHADER, fragment);
    glLinkProgram(program);
    return program;
}

GLuint harness_driver_program_of(GLenum stage)
{
    GLint program = harness_driver_integer(GL_CURRENT_PROGRAM),
          pipeline = program ? 0 : harness_driver_integer(GL_PROGRAM_PIPELINE_BINDING);
    if (pipeline)
        glGetProgramPipelineiv((GLuint)pipeline, stage, &program);
    return (GLuint)program;
}

void harness_driver_fail_for_block(GLuint program, GLenum interface, GLuint index, const char *trouble)
{
    char name[256] = "";
    if (interface == GL_UNIFORM_BLOCK)
        glGetActiveUniformBlockName(program, index, sizeof name, NULL, name);
    else
        glGetProgramResourceName(program, interface, index, sizeof name, NULL, name);
    harness_fail("the block %s %s; try a driver like the program's with --device", name, trouble);
}
