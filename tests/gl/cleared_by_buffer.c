/* The forms of glClearBuffer replace contents as glClear does. The one that clears a second draw buffer leaves the
 * first. On a pbuffer, Mesa loses a glClearBuffer of GL_BACK. */
// variants: glx+core
// display: needed
// expect: GL_RGBA8?, 8, 8, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL
// reject: restore_window
#include "tests/kit/gl_tiles.h"

static GLuint kept, cleared, framebuffer, painter;

static void setup(void)
{
    kept = kit_texture(8, 8, 1);
    cleared = kit_texture(8, 8, 2);
    framebuffer = kit_framebuffer(kept);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, GL_TEXTURE_2D, cleared, 0);
    glDrawBuffers(2, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    painter = kit_painter("layout(binding = 0) uniform sampler2D kept;\nlayout(binding = 1) uniform sampler2D cleared;",
                          "mix(texture(kept, uv).rgb, texture(cleared, uv).rgb, uv.x), 1.0");
    glEnable(GL_DEPTH_TEST);
}

static void draw(int frame)
{
    GLfloat color[] = {0.2F * (float)frame, 0.5F, 0.7F, 1};
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glClearBufferfv(GL_COLOR, 1, color);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glClearBufferfv(GL_COLOR, 0, color);
    glClearBufferfi(GL_DEPTH_STENCIL, 0, 1, 0);
    glBindTextures(0, 2, (GLuint[]){kept, cleared});
    kit_paint(painter);
}

KIT_GL_CASE(.setup = setup, .draw = draw)
