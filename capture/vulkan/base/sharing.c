#include "capture/vulkan/base/sharing.h"

#include <time.h>

enum { MARKS = 64 };

static SharingMark marks[MARKS];
static atomic_uint next_mark;

atomic_bool sharing_is_stopped;
HOOK_THREAD_LOCAL SharingMark *sharing_mark;
HOOK_THREAD_LOCAL bool sharing_is_mine;

bool sharing_find_mark(void)
{
    for (unsigned i = 0; i < MARKS; i++) {
        sharing_mark = &marks[next_mark++ % MARKS];
        if (!atomic_exchange(&sharing_mark->taken, true))
            return true;
    }
    return false;
}

/* Both sides write their own flag before they read the other's, so at least one of them sees the other. */
bool sharing_stop(void)
{
    if (atomic_exchange(&sharing_is_stopped, true))
        return false;
    for (SharingMark *mark = marks; mark < marks + MARKS; mark++)
        while (mark->taken) /* a yield would not let a thread of lower priority finish */
            nanosleep(&(struct timespec){.tv_nsec = 1000}, NULL);
    return true;
}

void sharing_resume(void)
{
    sharing_is_stopped = false;
}
