/* The window is reached by its name alone, while a framebuffer object stays bound. */
// display: needed
#include "tests/kit/gl_tiles.h"

#include <stdio.h>

enum { WIDTH = 400, HEIGHT = 240 };

static GLuint copy;

static void setup(void)
{
    glClear(GL_COLOR_BUFFER_BIT);
    copy = kit_framebuffer(kit_new_texture(GL_TEXTURE_2D));
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, WIDTH, HEIGHT);
}

static void draw(int frame)
{
    static GLubyte pixels[4 * WIDTH * HEIGHT];
    glBlitNamedFramebuffer(0, copy, 0, 0, WIDTH, HEIGHT, 0, 0, WIDTH, HEIGHT, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    unsigned long sum = 0;
    for (size_t i = 0; i < sizeof pixels; i++)
        sum += pixels[i];
    printf("frame %d finds %lu\n", frame, sum);
    glClearNamedFramebufferfv(0, GL_COLOR, 0, (GLfloat[]){0.2F * (float)frame, 0.4F, 0.6F, 1});
    glBlitNamedFramebuffer(copy, 0, 0, 0, 9, 9, 0, 0, 9, 9, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

KIT_GL_CASE(.profile = KIT_CORE, .width = WIDTH, .height = HEIGHT, .setup = setup, .draw = draw)
