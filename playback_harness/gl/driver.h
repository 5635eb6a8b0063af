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
#define INTERCEPTOR(pointer, body, ...) NAMED_INTERCEPTOR(pointer, pointer, body, __VA_ARGS__)
#define INTERCEPT(pointer) NAMED_INTERCEPT(pointer, pointer)
/* For a table of commands, each of whose rows begins with the name. */
#define INTERCEPT_ROW(call, ...) INTERCEPT(epoxy_##call);
/* INTERCEPTOR and INTERCEPT for a command that two files of one folder intercept. */
#define NAMED_INTERCEPTOR(name, pointer, body, ...)                                                                    \
    static void (*next_##name)(__VA_ARGS__);                                                                           \
    static void own_##name(__VA_ARGS__)                                                                                \
    {                                                                                                                  \
        (pointer) = next_##name;                                                                                       \
        body;                                                                                                          \
        next_##name = (pointer);                                                                                       \
        (pointer) = own_##name;                                                                                        \
    }
#define NAMED_INTERCEPT(name, pointer) (next_##name = (pointer), (pointer) = own_##name)

enum { HARNESS_STAGES = 6 };

extern const GLenum harness_driver_stages[HARNESS_STAGES];

/* 0 if the context has no such value. */
GLint harness_driver_integer(GLenum name);
/* Tells of GL_OUT_OF_MEMORY, and stops the replay unless the frame itself may have asked for too much. */
void harness_driver_clear_errors(void);

/* What the program's driver and this one ask of some kind of offset. */
typedef struct {
    long captured, here;
} HarnessAlignment;

/* Both are 0 unless this driver refuses some of the program's offsets. `key` is the manifest's for that limit. */
HarnessAlignment harness_driver_coarser_alignment(GLenum limit, const char *key);

/* A program whose one triangle, of three vertices with no attributes, covers the viewport. */
GLuint harness_driver_cover_program(const char *fragment);
/* The program in use, or else the one that the bound pipeline has for this stage; or 0. */
GLuint harness_driver_program_of(GLenum stage);
/* Stops the replay with the block's name, which `trouble` follows. */
_Noreturn void harness_driver_fail_for_block(GLuint program, GLenum interface, GLuint index, const char *trouble);
