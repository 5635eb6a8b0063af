#include "tests/kit/gl.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char cover_source[] = "out vec2 uv;\n"
                                   "void main() {\n"
                                   "    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;\n"
                                   "    gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);\n"
                                   "}\n";

#define HIGH_PRECISION "precision highp float;\nprecision highp int;\n"
/* What softpipe has of GLSL 4.30. */
#define NEWER_FEATURES                                                                                                 \
    "#extension GL_ARB_shading_language_420pack : enable\n"                                                            \
    "#extension GL_ARB_explicit_uniform_location : enable\n"                                                           \
    "#extension GL_ARB_separate_shader_objects : enable\n"                                                             \
    "#extension GL_ARB_shader_storage_buffer_object : enable\n"                                                        \
    "#extension GL_ARB_shader_image_load_store : enable\n"                                                             \
    "#extension GL_ARB_shader_atomic_counters : enable\n"                                                              \
    "#extension GL_ARB_compute_shader : enable\n"                                                                      \
    "#extension GL_ARB_texture_cube_map_array : enable\n"                                                              \
    "#extension GL_ARB_shading_language_packing : enable\n"                                                            \
    "#extension GL_ARB_arrays_of_arrays : enable\n"                                                                    \
    "#extension GL_ARB_gpu_shader5 : enable\n"                                                                         \
    "#extension GL_ARB_gpu_shader_fp64 : enable\n"

static const char *preamble(void)
{
    static const char *const texts[][2] = {
        [KIT_COMPAT] = {"#version 330 compatibility\n" NEWER_FEATURES, "#version 430 compatibility\n"},
        [KIT_CORE] = {"#version 330\n" NEWER_FEATURES, "#version 430\n"},
        [KIT_ES] = {"#version 310 es\n" HIGH_PRECISION, "#version 320 es\n" HIGH_PRECISION},
        [KIT_ES1] = {"", ""},
    };
    return texts[kit.options.profile][epoxy_gl_version() >= (kit.options.profile == KIT_ES ? 32 : 43)];
}

GLuint kit_shader(GLenum stage, const char *source)
{
    const char *parts[] = {strstr(source, "#version") ? "" : preamble(), source};
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 2, parts, NULL);
    glCompileShader(shader);
    GLint compiled = 0;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled) {
        char log[4096] = "";
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        kit_fail("a shader does not compile: %s\n%s", log, source);
    }
    return shader;
}

void kit_link(GLuint program)
{
    glLinkProgram(program);
    GLint linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[4096] = "";
        glGetProgramInfoLog(program, sizeof log, NULL, log);
        kit_fail("a program does not link: %s", log);
    }
}

GLuint kit_program(const char *vertex, const char *fragment)
{
    GLuint program = glCreateProgram();
    glAttachShader(program, kit_shader(GL_VERTEX_SHADER, vertex ? vertex : cover_source));
    glAttachShader(program, kit_shader(GL_FRAGMENT_SHADER, fragment));
    kit_link(program);
    return program;
}

GLuint kit_compute_program(const char *source)
{
    GLuint program = glCreateProgram();
    glAttachShader(program, kit_shader(GL_COMPUTE_SHADER, source));
    kit_link(program);
    return program;
}

void kit_draw_cover(void)
{
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

GLuint kit_texture(int width, int height, unsigned seed)
{
    size_t size = (size_t)width * height * 4;
    uint8_t *texels = malloc(size);
    KIT_CHECK(texels);
    kit_pattern(texels, size, seed);
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    free(texels);
    return texture;
}

GLuint kit_buffer(GLenum target, size_t size, const void *data)
{
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size, data, GL_DYNAMIC_DRAW);
    return buffer;
}

void kit_require(const char *extension)
{
    char reason[256];
    snprintf(reason, sizeof reason, "the driver lacks %s", extension);
    if (!epoxy_has_gl_extension(extension))
        kit_skip(reason);
}
