#include "os/process.h"

#include "os/base.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

double harness_process_now_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

void harness_process_sleep_us(double us)
{
    usleep((useconds_t)us);
}

const char *harness_process_folder(void)
{
    static char folder[PATH_MAX];
    if (!*folder) {
        if (readlink("/proc/self/exe", folder, sizeof folder - 1) < 0)
            harness_fail("cannot find its own folder: %s; is /proc mounted?", strerror(errno));
        *strrchr(folder, '/') = '\0';
    }
    return folder;
}
