/* The thread's floating-point mode: its traps, flags, rounding, and treatment of subnormals.
 *
 * A program may unmask traps that the hook's own arithmetic, or the driver's on its behalf, would fire. Or it may round
 * or flush so that values are read back wrongly. So the hook's own work runs in the default mode, and the program then
 * gets its own back, with no flag added. */
#pragma once

#include "capture/os/hook.h"

/* Of float_mode_enter() calls under way. */
extern HOOK_THREAD_LOCAL unsigned float_mode_depth;

/* Put these around the hook's own work. They nest. */
void float_mode_enter(void);
void float_mode_leave(void);

/* Put these around a call that the hook passes on for the program, which then runs in the program's mode. Give the
 * second what the first returned. */
static inline unsigned float_mode_suspend(void)
{
    unsigned depth = float_mode_depth;
    if (depth) {
        float_mode_depth = 1;
        float_mode_leave();
    }
    return depth;
}

static inline void float_mode_resume(unsigned depth)
{
    if (depth) {
        float_mode_enter();
        float_mode_depth = depth;
    }
}
