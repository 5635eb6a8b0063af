/* The path of a hooked OpenGL call. It joins the context to the capture under way, and calls the command's handlers
 * (driver/call.h) and the modules that follow whole kinds of command, in order. */
#pragma once

#include <stdint.h>

/* Called by the generated hooks, on any thread. `args` is the command's NAME_args, and gets the result. */
void gl_dispatch(uint32_t id, void *args);
