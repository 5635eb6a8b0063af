/* Each tile is a texture that the frame clears. Only the first is replaced whole before it can be seen, so only that
 * one, with its depth buffer, may lose its earlier contents. */
// variants: glx+core egl+es
// expect: GL_RGBA, 16, 16, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL
// reject: restore_renderbuffer\(.*GL_DEPTH, 16
#include "tests/kit/gl_tiles.h"

enum { WHOLE, SAMPLED, BLITTED, COPIED, SCISSORED, MASKED, NOT_DRAWN, LARGER, INCOMPLETE, CASES };

static GLuint textures[CASES], framebuffers[CASES], copy;

static void attach_depth(GLsizei samples, GLsizei side)
{
    GLuint depth;
    glGenRenderbuffers(1, &depth);
    glBindRenderbuffer(GL_RENDERBUFFER, depth);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, GL_DEPTH_COMPONENT24, side, side);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depth);
}

static void setup(void)
{
    for (int i = 0; i < CASES; i++) {
        textures[i] = kit_texture(KIT_TILE, KIT_TILE, i + 1);
        framebuffers[i] = kit_framebuffer(textures[i]);
        if (i == WHOLE || i == LARGER || i == INCOMPLETE)
            attach_depth(i == INCOMPLETE ? 4 : 0, i == WHOLE ? KIT_TILE : KIT_TILE / 2);
        if (i == NOT_DRAWN)
            glDrawBuffers(1, (GLenum[]){GL_NONE});
    }
    copy = kit_texture(KIT_TILE, KIT_TILE, CASES + 1);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

static void clear(int which)
{
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[which]);
    glScissor(2, 2, 8, 8);
    (which == SCISSORED ? glEnable : glDisable)(GL_SCISSOR_TEST);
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

    glClearColor(0.2F * (float)frame, 0.5F, 0.7F, 1);
    for (int i = 0; i < CASES; i++)
        clear(i);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    for (int i = 0; i < CASES; i++)
        kit_show_texture(textures[i]);
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
