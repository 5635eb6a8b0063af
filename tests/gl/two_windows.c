/* One context draws to two windows of different sizes, and then presents both. So frame 3 draws to a window that it
 * does not present, and frame 4 presents a window that it draws only a corner of. */
// variants: glx+compat egl+es
// frames: 3 4
#include "tests/kit/gl_tiles.h"

static KitWindow second;
static GLuint program;

static void paint(KitWindow window, int width, int height, float level)
{
    kit_make_current(window, kit.context);
    glClearColor(level, 0.2F, 1 - level, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glViewport(4, 4, width - 8, height - 8);
    glUniform1f(glGetUniformLocation(program, "level"), level);
    kit_draw_cover();
}

int main(int argc, char **argv)
{
    kit_gl_open(argc, argv, (KitCase){0});
    second = kit_window_create(50, 70);
    program = kit_painter("uniform float level;", "uv, level, 1.0");
    glUseProgram(program);
    for (int round = 1; round <= 3; round++) {
        paint(second, 50, 70, 0.1F * (float)round);
        paint(kit.window, KIT_WIDTH, KIT_HEIGHT, 0.3F * (float)round);
        kit_present(kit.window);
        kit_make_current(second, kit.context);
        /* Under GLX, Mesa drops the back buffer of a window that is not current, which would leave this one blank. */
        glViewport(2, 2, 10, 10);
        kit_draw_cover();
        kit_present(second);
    }
    return glGetError() != GL_NO_ERROR;
}
