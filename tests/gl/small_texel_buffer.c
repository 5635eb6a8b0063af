/* Zink crashes if another context reads a small buffer that is busy, and whose texture is on one of this context's
 * units. Without the read into a pack buffer, the driver takes another path. */
// variants: egl+es
// driver: zink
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
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGB565, 8, 8);
    framebuffer = kit_framebuffer(0);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
    packed = kit_pattern_buffer(GL_UNIFORM_BUFFER, KIT_SHOWN_BYTES, 2);
}

static void draw(int frame)
{
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glClearBufferfv(GL_COLOR, 0, (GLfloat[]){0.2F * (float)frame, 0.5F, 1, 1});
    glBindBuffer(GL_PIXEL_PACK_BUFFER, packed);
    glReadPixels(0, 0, 8, 8, GL_RGB, GL_UNSIGNED_SHORT_5_6_5, NULL);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    kit_tiles_begin();
    kit_paint(fetch);
    kit_show_buffer(packed);
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
