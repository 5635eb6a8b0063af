/* The program has a __gmon_start__ of its own, as one that is built for gprof does. It links libGL, opens libEGL, and
 * takes two functions from a library's table, which the loader copies into the program. */
// variants: egl
#include "tests/loading/loading.h"

#include <string.h>

extern void *const table_of_functions[2];

void __gmon_start__(void)
{
}

static void *find(const char *name)
{
    if (strcmp(name, "glRotatef") == 0)
        return table_of_functions[0];
    return strcmp(name, "glCallList") == 0 ? table_of_functions[1] : loading_find(name);
}

int main(int argc, char **argv)
{
    return frames_run(argc, argv, find);
}
