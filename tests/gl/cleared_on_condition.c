/* A display list from before the frame counts a query and begins a conditional render, which stops the clear of a
 * texture. */
#include "tests/kit/gl_tiles.h"

static GLuint texture, framebuffer, nothing, list;

static void setup(void)
{
    texture = kit_texture(KIT_TILE, KIT_TILE, 1);
    framebuffer = kit_framebuffer(texture);
    glGenQueries(1, &nothing);
    list = glGenLists(1);
    glNewList(list, GL_COMPILE);
    glBeginQuery(GL_SAMPLES_PASSED, nothing);
    glEndQuery(GL_SAMPLES_PASSED);
    glBeginConditionalRender(nothing, GL_QUERY_WAIT);
    glEndList();
    glBindTexture(GL_TEXTURE_2D, 0);
}

static void draw(int frame)
{
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glCallList(list);
    glClearColor(0.2F * (float)frame, 0.5F, 0.7F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glEndConditionalRender();
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    kit_tiles_begin();
    kit_show_texture(texture);
    glBindTexture(GL_TEXTURE_2D, 0);
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
