/* Never clears the whole window again, so that each frame builds on the one before. It prints what an overlay could
 * disturb: the pixels that it finds, its own state, the names that it is given, a query that spans the swaps, and its
 * floating-point flags. */
#include "tests/kit/gl_tiles.h"

#include <fenv.h>
#include <stdio.h>

enum { WIDTH = 320, HEIGHT = 200 };

static GLuint query;

static void setup(void)
{
    glUseProgram(kit_program(NULL, "in vec2 uv;\n"
                                   "out vec4 colour;\n"
                                   "void main() { colour = vec4(uv, fract(uv.x * 9.0), 0.25); }\n"));
    kit_draw_cover();
    glEnable(GL_SCISSOR_TEST);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glColorMask(GL_TRUE, GL_TRUE, GL_FALSE, GL_TRUE);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 7);
    glGenQueries(1, &query);
    glBeginQuery(GL_PRIMITIVES_GENERATED, query);
}

static void draw_elsewhere_and_back(bool by_deleting)
{
    GLuint framebuffer = kit_framebuffer(kit_texture(8, 8, 1));
    kit_draw_cover();
    if (by_deleting)
        glDeleteFramebuffers(1, &framebuffer);
    else
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
    kit_draw_cover();
}

static void draw(int frame)
{
    static uint8_t pixels[WIDTH * HEIGHT * 4];
    if (frame > 1)
        printf("flags %#x\n", fetestexcept(FE_ALL_EXCEPT));
    /* The window is then first used on coming back from a framebuffer object, in either way. */
    if (frame == 6 || frame == 7)
        draw_elsewhere_and_back(frame == 7);
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    unsigned checksum = 0;
    for (size_t i = 0; i < sizeof pixels; i++)
        checksum = checksum * 31 + pixels[i];
    printf("frame %d finds %08x, error %#x\n", frame, checksum, glGetError());

    if (frame == 3) {
        GLuint texture, framebuffer, primitives;
        glGenTextures(1, &texture);
        glGenFramebuffers(1, &framebuffer);
        glEndQuery(GL_PRIMITIVES_GENERATED);
        glGetQueryObjectuiv(query, GL_QUERY_RESULT, &primitives);
        printf("texture %u, framebuffer %u, %u primitives\n", texture, framebuffer, primitives);
    }
    glScissor(frame * 12, 0, 160, HEIGHT);
    glViewport(frame * 9, HEIGHT - 20 * frame, 70, 50);
    kit_draw_cover();
    glFinish();
    feclearexcept(FE_ALL_EXCEPT);
}

KIT_GL_CASE(.width = WIDTH, .height = HEIGHT, .frames = 8, .setup = setup, .draw = draw)
