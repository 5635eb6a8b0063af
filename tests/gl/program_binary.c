/* A shader cache. The run without frame2c fills it and the run under frame2c finds it, so that binary has no source
 * that the hook has seen. Another binary is taken within the run, in a share group that then ends, and is loaded before
 * the frame and in it. */
// variants: glx+core egl+es
// expect: uv, 0\.125
// expect: uv\.yx, 0\.875
// reject: glProgramBinary
#include "tests/kit/gl_tiles.h"

#include <stdio.h>

typedef struct Binary {
    GLenum format;
    GLsizei size;
    char bytes[1 << 16];
} Binary;

static Binary cached, fresh;
static GLuint from_cache, from_memory;

static void take_binary(GLuint program, Binary *binary)
{
    glGetProgramBinary(program, sizeof binary->bytes, &binary->size, &binary->format, binary->bytes);
    KIT_CHECK(binary->size > 0);
}

/* Returns 0 if the driver rejects it, as it may at any time. */
static GLuint load(const Binary *binary)
{
    GLint linked;
    GLuint program = glCreateProgram();
    glProgramBinary(program, binary->format, binary->bytes, binary->size);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    return linked ? program : 0;
}

static GLuint load_or_compile(const char *path)
{
    FILE *file = fopen(path, "rb");
    GLuint program = file && fread(&cached, sizeof cached, 1, file) == 1 ? load(&cached) : 0;
    if (file)
        fclose(file);
    if (program)
        return program;
    program = kit_painter("uniform float level;", "vec3(uv, 0.125) * level, 1.0");
    take_binary(program, &cached);
    file = fopen(path, "wb");
    KIT_CHECK(file && fwrite(&cached, sizeof cached, 1, file) == 1 && fclose(file) == 0);
    return program;
}

static void setup(void)
{
    GLint formats = 0;
    glGetIntegerv(GL_NUM_PROGRAM_BINARY_FORMATS, &formats);
    if (!formats)
        kit_skip("the driver has no program binaries");
    from_cache = load_or_compile("program.cache");
    glProgramUniform1f(from_cache, glGetUniformLocation(from_cache, "level"), 0.9F);

    KitContext apart = kit_context_create(NULL);
    kit_make_current(kit.window, apart);
    GLuint original = kit_painter("uniform float level;", "vec3(uv.yx, 0.875) * level, 1.0");
    take_binary(original, &fresh);
    kit_make_current(kit.window, kit.context);
    kit_context_destroy(apart);
    from_memory = load(&fresh);
    KIT_CHECK(from_memory);
    glProgramUniform1f(from_memory, glGetUniformLocation(from_memory, "level"), 0.7F);
}

static void draw(int frame)
{
    kit_tiles_begin();
    kit_paint(from_cache);
    kit_paint(from_memory);
    GLuint brief = load(&fresh);
    KIT_CHECK(brief);
    glProgramUniform1f(brief, glGetUniformLocation(brief, "level"), 0.2F * (float)frame);
    kit_paint(brief);
    glDeleteProgram(brief);
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
