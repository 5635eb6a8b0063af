/* Asked to compress these sRGB formats, Mesa does not, and then names them as if they were linear. */
#include "tests/kit/gl_tiles.h"

static const GLenum FORMATS[] = {GL_COMPRESSED_SLUMINANCE, GL_COMPRESSED_SLUMINANCE_ALPHA, GL_LUMINANCE};
static GLuint textures[KIT_COUNT(FORMATS)], line_painter;

static void setup(void)
{
    for (size_t i = 0; i < KIT_COUNT(FORMATS); i++) {
        textures[i] = kit_new_texture(GL_TEXTURE_2D);
        glTexImage2D(GL_TEXTURE_2D, 0, (GLint)FORMATS[i], 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, kit_bytes(64, i));
    }
    kit_new_texture(GL_TEXTURE_1D);
    glTexImage1D(GL_TEXTURE_1D, 0, GL_COMPRESSED_SRGB, 8, 0, GL_RGBA, GL_UNSIGNED_BYTE, kit_bytes(32, 9));
    line_painter = kit_painter("uniform sampler1D line;", "texture(line, uv.x)");
}

static void draw(int frame)
{
    (void)frame;
    kit_tiles_begin();
    for (size_t i = 0; i < KIT_COUNT(textures); i++)
        kit_show_texture(textures[i]);
    kit_paint(line_painter);
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
