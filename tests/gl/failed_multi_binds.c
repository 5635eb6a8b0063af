/* A call that binds several objects may fail for one of them, or for all. What it left bound is still read. */
// variants: egl+core
// expect: glBindBuffersRange\(GL_UNIFORM_BUFFER, 3, 1,
#include "tests/kit/gl_tiles.h"

enum { MOST_POINTS = 1024, BYTES = 256 };

static GLuint by_texture, by_block, by_image, by_attribute, array;
static GLuint texture, unready, buffers[3], sampler;

static void setup(void)
{
    kit_require("GL_ARB_multi_bind");
    by_texture = kit_painter("layout(binding = 1) uniform sampler2D image;\n", "texture(image, uv * 3.0)");
    by_image = kit_painter("layout(binding = 0, rgba8) readonly uniform image2D image;\n",
                           "imageLoad(image, ivec2(uv * 4.0))");
    by_block = kit_painter("layout(binding = 1) uniform A { uint a; };\nlayout(binding = 2) uniform B { uint b; };\n"
                           "layout(binding = 3) uniform C { uint c; };\n",
                           "vec4(unpackUnorm4x8(a).r, unpackUnorm4x8(b).g, unpackUnorm4x8(c).b, 1.0)");
    by_attribute = kit_program("layout(location = 0) in vec4 given;\nout vec4 tint;\n"
                               "void main() {\n"
                               "    tint = given;\n"
                               "    gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1);\n"
                               "}\n",
                               "in vec4 tint;\nout vec4 colour;\nvoid main() { colour = tint; }\n");
    for (unsigned i = 0; i < 3; i++)
        buffers[i] = kit_pattern_buffer(GL_UNIFORM_BUFFER, BYTES, 1 + i);
    glBindBufferBase(GL_UNIFORM_BUFFER, 2, kit_pattern_buffer(GL_UNIFORM_BUFFER, BYTES, 4));
    texture = kit_texture(4, 4, 5);
    glBindImageTexture(0, kit_new_texture(GL_TEXTURE_2D), 0, GL_FALSE, 0, GL_READ_ONLY, GL_RGBA8);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, kit_bytes(64, 6));
    unready = kit_new_texture(GL_TEXTURE_2D);
    glActiveTexture(GL_TEXTURE1);
    kit_texture(4, 4, 7);
    glActiveTexture(GL_TEXTURE0);
    glGenSamplers(1, &sampler);
    glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glBindSampler(1, sampler);

    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glBindVertexBuffer(0, kit_pattern_buffer(GL_ARRAY_BUFFER, BYTES, 8), 0, 4);
    glVertexAttribFormat(0, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0);
    glEnableVertexAttribArray(0);
}

static void expect_error(void)
{
    KIT_CHECK(glGetError() != GL_NO_ERROR);
    KIT_CHECK(glGetError() == GL_NO_ERROR);
}

static void draw(int frame)
{
    (void)frame;
    kit_tiles_begin();
    GLint units;
    glGetIntegerv(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS, &units);
    KIT_CHECK(units <= MOST_POINTS);
    glBindTextures(1, units, (GLuint[MOST_POINTS]){texture});
    expect_error();
    glBindSamplers(1, units, NULL);
    expect_error();
    kit_paint(by_texture);

    glBindImageTextures(0, 1, &unready);
    expect_error();
    kit_paint(by_image);

    glBindBuffersRange(GL_UNIFORM_BUFFER, 1, 3, buffers, (GLintptr[]){0, -4, 0}, (GLsizeiptr[]){16, 16, 16});
    expect_error();
    kit_paint(by_block);

    glBindVertexBuffers(0, 2, buffers, (GLintptr[]){0, 0}, (GLsizei[]){-4, 4});
    expect_error();
    kit_paint(by_attribute);
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
