/* Each tile is a texture that the frame clears. Only the first is replaced whole before it can be seen, so only that
 * one, with its depth buffer, may lose its earlier contents. */
// variants: glx+core egl+es
// expect: GL_RGBA, 16, 16, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL
// reject: restore_renderbuffer\(.*GL_DEPTH, 16
#include "tests/kit/gl_tiles.h"

enum { WHOLE, SAMPLED, BLITTED, COPIED, SCISSORED, MASKED, NOT_DRAWN, LARGER, INCOMPLETE, DISCARDED, LOADED, CASES };

static GLuint textures[CASES], framebuffers[CASES], copy, loader;

static void attach_depth(GLsizei samples, GLsizei side)
{
    GLuint depth;
    glGenRenderbuffers(1, &depth);
    glBindRenderbuffer(GL_RENDERBUFFER, depth);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, GL_DEPTH_COMPONENT24, side, side);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depth);
}

static GLuint immutable_texture(unsigned seed)
{
    GLuint texture = kit_new_texture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, KIT_TILE, KIT_TILE);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, KIT_TILE, KIT_TILE, GL_RGBA, GL_UNSIGNED_BYTE,
                    kit_bytes(4 * KIT_TILE * KIT_TILE, seed));
    return texture;
}

static void setup(void)
{
    for (int i = 0; i < CASES; i++) {
        textures[i] = i == LOADED ? immutable_texture(i + 1) : kit_texture(KIT_TILE, KIT_TILE, i + 1);
        framebuffers[i] = kit_framebuffer(textures[i]);
        if (i == WHOLE || i == LARGER || i == INCOMPLETE)
            attach_depth(i == INCOMPLETE ? 4 : 0, i == WHOLE ? KIT_TILE : KIT_TILE / 2);
        if (i == NOT_DRAWN)
            glDrawBuffers(1, (GLenum[]){GL_NONE});
    }
    copy = kit_texture(KIT_TILE, KIT_TILE, CASES + 1);
    glBindImageTexture(0, textures[LOADED], 0, GL_FALSE, 0, GL_READ_ONLY, GL_RGBA8);
    loader = kit_painter("layout(rgba8, binding = 0) readonly uniform highp image2D image;",
                         "imageLoad(image, ivec2(uv * 16.0)).rgb, 1.0");
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

static void clear(int which)
{
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[which]);
    glScissor(2, 2, 8, 8);
    (which == SCISSORED ? glEnable : glDisable)(GL_SCISSOR_TEST);
    (which == DISCARDED ? glEnable : glDisable)(GL_RASTERIZER_DISCARD);
    glColorMask(GL_TRUE, which != MASKED, GL_TRUE, GL_TRUE);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    KIT_CHECK((glGetError() != GL_NO_ERROR) == (which == INCOMPLETE));
}

static void draw(int frame)
{
    glBindTexture(GL_TEXTURE_2D, 0);
    kit_tiles_begin();
    kit_show_texture(textures[SAMPLED]);
    glCopyImageSubData(textures[COPIED], GL_TEXTURE_2D, 0, 0, 0, 0, copy, GL_TEXTURE_2D, 0, 0, 0, 0, KIT_TILE, KIT_TILE,
                       1);
    kit_show_texture(copy);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffers[BLITTED]);
    kit_show_read_framebuffer();
    kit_paint(loader);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);

    glClearColor(0.2F * (float)frame, 0.5F, 0.7F, 1);
    for (int i = 0; i < CASES; i++)
        clear(i);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    for (int i = 0; i < CASES; i++)
        kit_show_texture(textures[i]);
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
