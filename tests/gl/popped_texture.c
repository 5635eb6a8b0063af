/* A pop brings back a texture's filter from before the frame. The replay cannot, and the capture says so. */
// warnings: state-not-read
// picture: differs
#include "tests/kit/gl.h"

static void push_filter(void)
{
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    glPushAttrib(GL_TEXTURE_BIT);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

static void setup(void)
{
    kit_texture(4, 4, 1);
    glEnable(GL_TEXTURE_2D);
    glEnable(GL_TEXTURE_GEN_S);
    push_filter();
}

static void draw(int frame)
{
    glClear(GL_COLOR_BUFFER_BIT);
    glPopAttrib();
    glRectf(-0.9F, -0.5F, 0.2F * (float)frame, 0.5F);
    push_filter();
}

KIT_GL_CASE(.setup = setup, .draw = draw)
