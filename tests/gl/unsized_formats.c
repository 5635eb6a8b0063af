/* Formats that leave the storage to the driver. Asked to compress these sRGB ones, Mesa does not, and then names them
 * as if they were linear. And it stores depths by the type that they came in. */
#include "tests/kit/gl_tiles.h"

static const GLenum FORMATS[] = {GL_COMPRESSED_SLUMINANCE, GL_COMPRESSED_SLUMINANCE_ALPHA, GL_LUMINANCE};
static GLuint textures[KIT_COUNT(FORMATS)], line_painter, depths, depth_painter;

static void setup(void)
{
    for (size_t i = 0; i < KIT_COUNT(FORMATS); i++) {
        textures[i] = kit_new_texture(GL_TEXTURE_2D);
        glTexImage2D(GL_TEXTURE_2D, 0, (GLint)FORMATS[i], 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, kit_bytes(64, i));
    }
    kit_new_texture(GL_TEXTURE_1D);
    glTexImage1D(GL_TEXTURE_1D, 0, GL_COMPRESSED_SRGB, 8, 0, GL_RGBA, GL_UNSIGNED_BYTE, kit_bytes(32, 9));
    line_painter = kit_painter("uniform sampler1D line;", "texture(line, uv.x)");

    depths = kit_new_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT, 4, 1, 0, GL_DEPTH_COMPONENT, GL_FLOAT,
                 (GLfloat[]){0.2F, 0.35F, 0.5F, 0.75F});
    depth_painter = kit_painter("uniform sampler2D image;", "vec2(fract(texture(image, uv).r * 4194304.0)), 0.5, 1.0");
}

static void draw(int frame)
{
    (void)frame;
    kit_tiles_begin();
    for (size_t i = 0; i < KIT_COUNT(textures); i++)
        kit_show_texture(textures[i]);
    kit_paint(line_painter);
    glBindTexture(GL_TEXTURE_2D, depths);
    kit_paint(depth_painter);
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
