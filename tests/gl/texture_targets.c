/* Every texture target, with levels and layers; views and buffer textures, which share memory with other objects. */
// variants: glx+compat egl+es egl+es+only_es
#include "tests/kit/gl_tiles.h"

#include <stdio.h>

#define DIRECTION "sin(uv.x * 6.28) * sin(uv.y * 3.14), cos(uv.y * 3.14), cos(uv.x * 6.28) * sin(uv.y * 3.14)"

static struct Target {
    GLenum target, format;
    int height, depth;
    const char *sampler, *place;
    bool desktop;
    GLuint texture, painter;
} targets[] = {
    {GL_TEXTURE_1D, GL_RGBA8, 1, 1, "1D", "uv.x", .desktop = true},
    {GL_TEXTURE_1D_ARRAY, GL_RGBA8, 3, 1, "1DArray", "uv * vec2(1.0, 2.0)", .desktop = true},
    {GL_TEXTURE_2D, GL_RGBA8, 8, 1, "2D", "uv", .desktop = false},
    {GL_TEXTURE_3D, GL_RGBA8, 8, 4, "3D", "vec3(uv, fract(uv.y * 4.0))", .desktop = false},
    {GL_TEXTURE_2D_ARRAY, GL_RGBA8, 8, 3, "2DArray", "vec3(uv, uv.y * 2.0)", .desktop = false},
    {GL_TEXTURE_CUBE_MAP, GL_RGBA8, 8, 6, "Cube", "vec3(" DIRECTION ")", .desktop = false},
    {GL_TEXTURE_CUBE_MAP_ARRAY, GL_RGBA8, 8, 12, "CubeArray", "vec4(" DIRECTION ", uv.x)", .desktop = false},
    {GL_TEXTURE_CUBE_MAP, GL_COMPRESSED_RGB8_ETC2, 8, 6, "Cube", "vec3(" DIRECTION ")", .desktop = false},
    {GL_TEXTURE_2D_ARRAY, GL_COMPRESSED_RGB8_ETC2, 8, 3, "2DArray", "vec3(uv, uv.y * 2.0)", .desktop = false},
    {GL_TEXTURE_CUBE_MAP_ARRAY, GL_COMPRESSED_RGB_S3TC_DXT1_EXT, 8, 12, "CubeArray", "vec4(" DIRECTION ", uv.x)",
     .desktop = false},
};

static GLuint original, view, view_of_view, orphan_view, siblings[2], rectangle, rectangle_painter, layer_painter;
static GLuint table_buffer, whole_table, part_table, table_painter, edited_blocks;

static void define_image(GLenum target, const struct Target *t, int level, unsigned seed)
{
    bool layered = target == GL_TEXTURE_3D || target == GL_TEXTURE_2D_ARRAY || target == GL_TEXTURE_CUBE_MAP_ARRAY;
    int width = 8 >> level, height = target == GL_TEXTURE_1D_ARRAY ? t->height : t->height >> level;
    int depth = !layered ? 1 : target == GL_TEXTURE_3D ? t->depth >> level : t->depth;
    const void *bytes = kit_bytes(4096, seed);
    if (t->format != GL_RGBA8 && layered)
        glCompressedTexImage3D(target, level, t->format, width, height, depth, 0, width * height * depth / 2, bytes);
    else if (t->format != GL_RGBA8)
        glCompressedTexImage2D(target, level, t->format, width, height, 0, width * height / 2, bytes);
    else if (layered)
        glTexImage3D(target, level, GL_RGBA8, width, height, depth, 0, GL_RGBA, GL_UNSIGNED_BYTE, bytes);
    else if (target == GL_TEXTURE_1D)
        glTexImage1D(target, level, GL_RGBA8, width, 0, GL_RGBA, GL_UNSIGNED_BYTE, bytes);
    else
        glTexImage2D(target, level, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, bytes);
}

static void define(struct Target *t)
{
    static unsigned seed;
    char declaration[64], colour[256];
    snprintf(declaration, sizeof declaration, "uniform highp sampler%s image;", t->sampler);
    snprintf(colour, sizeof colour, "textureLod(image, %s, float(int(gl_FragCoord.x) & 1))", t->place);
    t->painter = kit_painter(declaration, colour);
    t->texture = kit_new_texture(t->target);
    glTexParameteri(t->target, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
    glTexParameteri(t->target, GL_TEXTURE_MAX_LEVEL, 1);
    bool cube = t->target == GL_TEXTURE_CUBE_MAP;
    for (int level = 0; level < 2; level++)
        for (int face = 0; face < (cube ? 6 : 1); face++)
            define_image(cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)face : t->target, t, level, ++seed);
}

static GLuint new_layers(unsigned seed)
{
    GLuint texture = kit_new_texture(GL_TEXTURE_2D_ARRAY);
    glTexStorage3D(GL_TEXTURE_2D_ARRAY, 2, GL_RGBA8, 8, 8, 4);
    for (int level = 0; level < 2; level++)
        glTexSubImage3D(GL_TEXTURE_2D_ARRAY, level, 0, 0, 0, 8 >> level, 8 >> level, 4, GL_RGBA, GL_UNSIGNED_BYTE,
                        kit_bytes(1024, seed + level));
    return texture;
}

static GLuint new_view(GLenum target, GLuint of, GLenum format, GLuint level, GLuint layer, GLuint layers)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glTextureView(texture, target, of, format, level, 1, layer, layers);
    return texture;
}

static void setup_views(void)
{
    original = new_layers(100);
    layer_painter = kit_painter("uniform highp sampler2DArray image;", "texelFetch(image, ivec3(uv * 4.0, 2), 1)");
    view = new_view(GL_TEXTURE_2D_ARRAY, original, GL_RGBA8, 1, 1, 2);
    view_of_view = new_view(GL_TEXTURE_2D, view, GL_SRGB8_ALPHA8, 0, 1, 1);
    GLuint gone = new_layers(110);
    orphan_view = new_view(GL_TEXTURE_2D, gone, GL_RGB10_A2, 0, 3, 1);
    glDeleteTextures(1, &gone);
    gone = new_layers(115);
    siblings[0] = new_view(GL_TEXTURE_2D, gone, GL_RGBA8, 1, 2, 1);
    siblings[1] = new_view(GL_TEXTURE_2D_ARRAY, gone, GL_RGBA8, 1, 1, 2);
    glDeleteTextures(1, &gone);
}

static void setup(void)
{
    for (struct Target *t = targets; t < targets + KIT_COUNT(targets); t++)
        if (!t->desktop || !kit_is_es())
            define(t);
    setup_views();

    table_buffer = kit_pattern_buffer(GL_TEXTURE_BUFFER, 512, 120);
    whole_table = kit_new_texture(GL_TEXTURE_BUFFER);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RG8, table_buffer);
    part_table = kit_new_texture(GL_TEXTURE_BUFFER);
    glTexBufferRange(GL_TEXTURE_BUFFER, GL_RGBA8, table_buffer, 256, 64);
    table_painter =
        kit_painter("uniform highp samplerBuffer table;", "texelFetch(table, int(uv.x * float(textureSize(table))))");

    edited_blocks = kit_new_texture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_COMPRESSED_RGB8_ETC2, 8, 8);
    glCompressedTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 8, 8, GL_COMPRESSED_RGB8_ETC2, 32, kit_bytes(32, 130));
    if (kit_is_es())
        return;
    rectangle = kit_new_texture(GL_TEXTURE_RECTANGLE);
    glTexImage2D(GL_TEXTURE_RECTANGLE, 0, GL_RGBA8, 5, 3, 0, GL_RGBA, GL_UNSIGNED_BYTE, kit_bytes(60, 140));
    rectangle_painter = kit_painter("uniform sampler2DRect image;", "texture(image, uv * vec2(5.0, 3.0))");
}

/* What is written through one name is seen through the others. */
static void draw_shared_memory(int frame)
{
    for (int round = 0; round < 2; round++) {
        glBindTexture(GL_TEXTURE_2D_ARRAY, original);
        kit_paint(layer_painter);
        kit_show_texture(view_of_view);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, frame % 4, 4, 1, GL_RGBA, GL_UNSIGNED_BYTE, kit_bytes(16, 200 + frame));
        glBindTexture(GL_TEXTURE_BUFFER, round ? part_table : whole_table);
        kit_paint(table_painter);
        glBufferSubData(GL_TEXTURE_BUFFER, 256, 32, kit_bytes(32, 210 + frame));
    }
    kit_show_texture(orphan_view);
    kit_show_texture(siblings[0]);
    glBindTexture(GL_TEXTURE_2D_ARRAY, siblings[1]);
    glTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, 0, frame % 4, 1, 4, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                    kit_bytes(16, 220 + frame));
    kit_show_texture(siblings[0]);
}

static void draw(int frame)
{
    kit_tiles_begin();
    for (const struct Target *t = targets; t < targets + KIT_COUNT(targets); t++)
        if (t->texture) {
            glBindTexture(t->target, t->texture);
            kit_paint(t->painter);
        }
    if (rectangle)
        kit_paint(rectangle_painter);
    draw_shared_memory(frame);
    kit_show_texture(edited_blocks);
    glCompressedTexSubImage2D(GL_TEXTURE_2D, 0, frame % 2 * 4, 4, 4, 4, GL_COMPRESSED_RGB8_ETC2, 8,
                              kit_bytes(8, 220 + frame));
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
