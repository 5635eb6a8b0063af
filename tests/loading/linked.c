/* OpenGL is linked in the ordinary way. */
// variants: glx egl
#include "tests/loading/loading.h"

int main(int argc, char **argv)
{
    return frames_run(argc, argv, NULL);
}
