/* The path of a hooked OpenGL call. It joins the context to the capture under way, and calls the command's handlers
 * (driver/call.h) and the modules that follow whole kinds of command, in order. */
#pragma once

#include "capture/core/hud.h"
#include "capture/gl/hud/hud.h"

#include <stdint.h>

/* Called by the generated hooks, on any thread. `args` is the command's NAME_args, and gets the result. */
void gl_dispatch(uint32_t id, void *args);

/* For a draw that only the HUD has hooked. If there is no more to do than count it, does that and returns true. */
static inline bool gl_dispatch_count_draw(void)
{
    if (gl_hud_watches_draws || gl_thread.depth)
        return false;
    hud_count_draws(gl_thread.context != NULL);
    return true;
}
