/* OpenGL as the harness itself calls it, in whichever context is current. Calls made under this header are never
 * events, so it comes before gl/replay.h. */
#pragma once

#define HARNESS_ITSELF
#include "gl/replay.h"
#include "os/base.h"

#include <epoxy/egl.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* libepoxy calls through a pointer for each command. INTERCEPTOR defines a function that runs `body` in its place, and
 * INTERCEPT points it there. Within the body, and all that it calls, the command is the next one down. That also lets
 * libepoxy rewrite the pointer, as it does at its first use. */
#define INTERCEPTOR(pointer, body, ...)                                                                                \
    static void (*next_##pointer)(__VA_ARGS__);                                                                        \
    static void own_##pointer(__VA_ARGS__)                                                                             \
    {                                                                                                                  \
        (pointer) = next_##pointer;                                                                                    \
        body;                                                                                                          \
        next_##pointer = (pointer);                                                                                    \
        (pointer) = own_##pointer;                                                                                     \
    }
#define INTERCEPT(pointer) (next_##pointer = (pointer), (pointer) = own_##pointer)

/* 0 if the context has no such value. */
GLint harness_driver_integer(GLenum name);
void harness_driver_clear_errors(void);
/* A program whose one triangle, of three vertices with no attributes, covers the viewport. */
GLuint harness_driver_cover_program(const char *fragment);
