/* A pop brings back, from before the frame, the filter of a named texture and the border colour of texture 0. */
// variants: glx glx+old
#include "tests/kit/gl.h"

#include <stdlib.h>

static GLuint named, other;

static void push_parameters(void)
{
    glBindTexture(GL_TEXTURE_2D, named);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    glTexParameterfv(GL_TEXTURE_1D, GL_TEXTURE_BORDER_COLOR, (GLfloat[]){1, 0.5F, 0, 1});
    glPushAttrib(GL_TEXTURE_BIT);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexParameterfv(GL_TEXTURE_1D, GL_TEXTURE_BORDER_COLOR, (GLfloat[]){0, 0, 1, 1});
    glBindTexture(GL_TEXTURE_2D, other);
}

static void setup(void)
{
    named = kit_texture(4, 4, 1);
    other = kit_texture(4, 4, 2);
    glTexImage1D(GL_TEXTURE_1D, 0, GL_RGBA, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, (GLubyte[]){0, 255, 0, 255});
    glTexParameteri(GL_TEXTURE_1D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_BORDER);
    glEnable(GL_TEXTURE_1D);
    glEnable(GL_TEXTURE_GEN_S);
    push_parameters();
}

static void draw(int frame)
{
    glClear(GL_COLOR_BUFFER_BIT);
    glPopAttrib();
    glEnable(GL_TEXTURE_2D);
    glRectf(-0.9F, -0.5F, 0.2F * (float)frame, 0);
    glDisable(GL_TEXTURE_2D);
    glRectf(-0.9F, 0.1F, 0.9F, 0.5F);
    push_parameters();
}

int main(int argc, char **argv)
{
    kit_init(argc, argv);
    if (kit_variant("old"))
        setenv("MESA_GL_VERSION_OVERRIDE", "3.3COMPAT", 1);
    return kit_gl_main(argc, argv, (KitCase){.setup = setup, .draw = draw});
}
