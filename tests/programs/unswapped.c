/* Three frames, ended by flushing a single-buffered window, by a bracket around the second, by swaps, or by nothing. */
#include "capture/frame2c.h"
#include "tests/kit/gl.h"

static void draw(int frame)
{
    if (kit_variant("bracket") && frame == 2)
        frame2c_begin();
    glClearColor(0, 0, (float)frame / 4, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glRectf(-0.5F, -0.5F, (float)frame / 8, 0.5F);
}

int main(int argc, char **argv)
{
    kit_init(argc, argv);
    kit_gl_open(argc, argv, (KitCase){.single_buffered = kit_variant("single")});
    for (int frame = 1; frame <= 3; frame++) {
        draw(frame);
        if (kit_variant("single")) {
            glFinish();
            kit_save_window(frame, kit.window.x11);
        } else if (kit_variant("swapping")) {
            kit_present(kit.window);
        }
        frame2c_end();
    }
    return 0;
}
