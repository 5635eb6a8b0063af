/* SPIR-V shaders with specialization constants, made before the frame and in it. Their uniforms have no names. */
#include "tests/kit/gl_tiles.h"

#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct Module {
    uint32_t words[2048];
    size_t size;
} Module;

static Module vertex, fragment;
static GLuint early;

static void compile(Module *module, char *path, const char *source)
{
    FILE *file = fopen(path, "w");
    KIT_CHECK(file && fputs(source, file) >= 0 && fclose(file) == 0);
    char *command[] = {"glslangValidator", "--quiet", "-G", "-g0", "-o", "module.spv", path, NULL};
    pid_t child;
    int status;
    KIT_CHECK(posix_spawnp(&child, command[0], NULL, NULL, command, environ) == 0);
    KIT_CHECK(waitpid(child, &status, 0) == child && status == 0);
    file = fopen("module.spv", "rb");
    KIT_CHECK(file);
    module->size = fread(module->words, 1, sizeof module->words, file);
    fclose(file);
}

static GLuint build(GLuint stripes)
{
    GLuint program = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        const Module *module = i ? &fragment : &vertex;
        GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderBinary(1, &shader, GL_SHADER_BINARY_FORMAT_SPIR_V, module->words, (GLsizei)module->size);
        glSpecializeShaderARB(shader, "main", i, (GLuint[]){7}, &stripes);
        glAttachShader(program, shader);
        glDeleteShader(shader);
    }
    kit_link(program);
    glProgramUniform2fv(program, 3, 2, (GLfloat[]){0.9F, 0.8F, 0.7F, 0.6F});
    return program;
}

static void setup(void)
{
    kit_require("GL_ARB_gl_spirv");
    compile(&vertex, "cover.vert",
            "#version 450\nlayout(location = 0) out vec2 uv;\n"
            "void main() {\n"
            "    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;\n"
            "    gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);\n"
            "}\n");
    compile(&fragment, "stripes.frag",
            "#version 450\nlayout(constant_id = 7) const int stripes = 1;\n"
            "layout(location = 3) uniform vec2 levels[2];\n"
            "layout(binding = 2) uniform Block { uint blue; };\n"
            "layout(location = 0) in vec2 uv;\nlayout(location = 0) out vec4 colour;\n"
            "void main() { colour = vec4(fract(uv * stripes) * levels[0] * levels[1], float(blue & 255u) / 255.0, "
            "1.0); }\n");
    early = build(3);
    glBindBufferBase(GL_UNIFORM_BUFFER, 2, kit_pattern_buffer(GL_UNIFORM_BUFFER, 16, 1));
}

static void draw(int frame)
{
    kit_tiles_begin();
    kit_paint(early);
    glUniform2f(4, 0.2F * (float)frame, 1);
    kit_paint(early);
    kit_paint(build(frame + 1));
}

KIT_TILED_CASE(.profile = KIT_CORE, .setup = setup, .draw = draw)
