/* Linked into a replay with --wrap=frame: writes the state at the start of each loop to replay-N.state. */
#include "tests/kit/gl_state.h"

#include <stdio.h>

void __real_frame(void);
void __wrap_frame(void);

void __wrap_frame(void)
{
    static int loop;
    char path[32];
    snprintf(path, sizeof path, "replay-%d.state", ++loop);
    kit_state_write(path);
    __real_frame();
}
