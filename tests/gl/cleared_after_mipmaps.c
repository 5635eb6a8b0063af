/* An upload makes the lower levels anew from all of level 0, which the frame then clears. */
#include "tests/kit/gl_tiles.h"

static GLuint texture, framebuffer;

static void setup(void)
{
    texture = kit_texture(2 * KIT_TILE, 2 * KIT_TILE, 1);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_GENERATE_MIPMAP, GL_TRUE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
    framebuffer = kit_framebuffer(texture);
}

static void draw(int frame)
{
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 4, 4, GL_RGBA, GL_UNSIGNED_BYTE, kit_bytes(64, frame));
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glClearColor(0.2F * (float)frame, 0.5F, 0.7F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    kit_tiles_begin();
    kit_show_texture(texture);
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
