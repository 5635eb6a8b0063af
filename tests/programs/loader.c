/* Stands in for Wine's loader: it is started as "loader PROGRAM ARGUMENT...", and takes on that program's name by
 * moving the command line down over its own. The executable, and libc's idea of the name, stay the loader's. */
#include "tests/kit/gl.h"

#include <errno.h>
#include <string.h>
#include <sys/prctl.h>

int main(int argc, char **argv)
{
    KIT_CHECK(argc > 1 && strrchr(argv[1], '\\'));
    prctl(PR_SET_NAME, strrchr(argv[1], '\\') + 1);
    program_invocation_name = program_invocation_short_name = "loader";
    size_t own = (size_t)(argv[1] - argv[0]), rest = (size_t)(strchr(argv[argc - 1], '\0') - argv[1]);
    memmove(argv[0], argv[1], rest);
    memset(argv[0] + rest, 0, own);

    kit_gl_open(2, (char *[]){"loader", "pbuffer", NULL}, (KitCase){0});
    for (int frame = 1; kit_wants_frame(frame, KIT_FRAMES); frame++) {
        glClear(GL_COLOR_BUFFER_BIT);
        kit_present(kit.window);
    }
    return 0;
}
