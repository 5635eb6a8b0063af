/* What all of the demo uses. */
#pragma once

#include <epoxy/gl.h>

/* Prints the cause, and ends the program. */
_Noreturn void demo_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Does nothing on a driver that has no labels. */
void demo_label(GLenum kind, GLuint object, const char *name, const char *part);
