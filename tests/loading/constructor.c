/* The library of constructed.c. glibc gives a constructor the arguments of main(). */
#include "tests/loading/loading.h"

__attribute__((constructor)) static void draw_at_load(int argc, char **argv)
{
    KIT_CHECK(frames_run(argc, argv, NULL) == 0);
}
