/* Two things that one driver takes and another may refuse: the offset of a buffer texture, and on ES the format of a
 * read. driver_choices.sh makes this driver the one that refuses. A read that failed for the program requires nothing.
 */
// variants: egl+es
// expect: require_read_format\(GL_RED, GL_UNSIGNED_BYTE\)
// reject: require_read_format\(GL_RG,
#include "tests/kit/gl_tiles.h"

enum { OFFSET = 256 };

static GLuint fetch, framebuffer, packed;

static void setup(void)
{
    fetch = kit_painter("uniform highp samplerBuffer texels;\n", "texelFetch(texels, int(uv.x * 8.0))");
    kit_new_texture(GL_TEXTURE_BUFFER);
    glTexBufferRange(GL_TEXTURE_BUFFER, GL_RGBA8, kit_pattern_buffer(GL_TEXTURE_BUFFER, 2 * OFFSET, 1), OFFSET, 32);
    GLuint renderbuffer;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_R8, 8, 8);
    framebuffer = kit_framebuffer(0);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
    packed = kit_pattern_buffer(GL_UNIFORM_BUFFER, KIT_SHOWN_BYTES, 2);
}

static void draw(int frame)
{
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glClearBufferfv(GL_COLOR, 0, (GLfloat[]){0.2F * (float)frame, 0.5F, 1, 1});
    glBindBuffer(GL_PIXEL_PACK_BUFFER, packed);
    glReadPixels(0, 0, 8, 8, GL_RG, GL_UNSIGNED_SHORT_5_6_5, NULL);
    KIT_CHECK(glGetError() != GL_NO_ERROR);
    glReadPixels(0, 0, 8, 8, GL_RED, GL_UNSIGNED_BYTE, NULL);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    kit_tiles_begin();
    kit_paint(fetch);
    kit_show_buffer(packed);
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
