/* Lets threads work side by side outside the layer's lock, until one that holds the lock stops them. Each sharing
 * thread marks a cache line of its own, so none waits for another. objects/objects.h says what they may do. */
#pragma once

#include "capture/os/hook.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct SharingMark {
    _Alignas(128) atomic_bool taken;
} SharingMark;

extern atomic_bool sharing_is_stopped;
/* The mark that the thread took last, or null; and whether it still has it. */
extern HOOK_THREAD_LOCAL SharingMark *sharing_mark;
extern HOOK_THREAD_LOCAL bool sharing_is_mine;

/* Takes some free mark for the thread. False if there is none. */
bool sharing_find_mark(void);

static inline void sharing_leave(void)
{
    sharing_is_mine = false;
    atomic_store_explicit(&sharing_mark->taken, false, memory_order_release);
}

/* False if the thread may not share now. Until it leaves, it may wait for no other thread. */
static inline bool sharing_enter(void)
{
    if ((!sharing_mark || atomic_exchange(&sharing_mark->taken, true)) && !sharing_find_mark())
        return false;
    sharing_is_mine = true;
    if (!sharing_is_stopped)
        return true;
    sharing_leave();
    return false;
}

/* These two need the lock. The first returns once no thread shares, and false if they were stopped already. */
bool sharing_stop(void);
void sharing_resume(void);
