/* OpenGL is reached only through dlopen(), dlsym() and GetProcAddress. */
// variants: glx glx+getproc egl egl+getproc
#include "tests/loading/loading.h"

int main(int argc, char **argv)
{
    return frames_run(argc, argv, loading_find);
}
