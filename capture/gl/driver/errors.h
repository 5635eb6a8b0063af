/* Keeps the errors, debug messages and floating-point traps of the hook's own calls from the program, which keeps its
 * own. Call these on the thread where the context is current. */
#pragma once

#include "capture/gl/driver/call.h"

extern const GlContextPart gl_errors_part;

/* Put these around calls that may raise an error. They nest. */
void gl_errors_suppress(GlContext *context);
void gl_errors_restore(GlContext *context);
/* Between those two, forgets the hook's errors so far, so that glGetError tells of the next call. */
void gl_errors_clear(void);

/* A number that changes whenever the program's calls have raised an error. Not for use between gl_errors_suppress() and
 * gl_errors_restore(). */
unsigned gl_errors_count(GlContext *context);

/* glGetError: gives back the program's error that gl_errors_suppress() had to take from the driver. */
GlHandler gl_errors_get_error;
