/* One context draws a red window and a blue one in turn. */
#include "tests/kit/gl.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    kit_gl_open(argc, argv, (KitCase){0});
    KitWindow windows[] = {kit.window, kit_window_create(KIT_WIDTH, KIT_HEIGHT)};
    printf("%lu %lu\n", windows[0].x11, windows[1].x11);
    for (int frame = 1; kit_wants_frame(frame, KIT_FRAMES); frame++) {
        for (int i = 0; i < 2; i++) {
            kit_make_current(windows[i], kit.context);
            glClearColor(i == 0, 0, i == 1, 1);
            glClear(GL_COLOR_BUFFER_BIT);
            kit_present(windows[i]);
        }
    }
    return 0;
}
