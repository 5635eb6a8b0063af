/* The driver's OpenGL functions, as the hook's own code calls them: glFoo(...) here is a macro that goes past the
 * hooks. Every function works on the calling thread's current context. */
#pragma once

#include "common/model/gl_model.h"
#include "common/model/model.h"

#include <stdatomic.h>

typedef void GlFunction(void);

/* By command. Each is null until it has been looked up. */
extern GlFunction *_Atomic gl_driver_functions[];
GlFunction *gl_driver_resolve(uint32_t command);

/* Never null: a function that the driver lacks does nothing, and returns 0. */
static inline GlFunction *gl_driver(uint32_t command)
{
    GlFunction *known = atomic_load_explicit(&gl_driver_functions[command], memory_order_relaxed);
    return known ? known : gl_driver_resolve(command);
}

#include "capture/gl/gl_driver.h"
