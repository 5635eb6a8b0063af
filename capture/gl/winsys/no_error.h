/* Contexts that are not to check for errors (KHR_no_error).
 *
 * The hook learns what a driver has by asking, and by the errors that it gets. In such a context, and in any that
 * shares with it, an error is undefined behaviour. So the driver is asked for an ordinary context, which behaves the
 * same for every correct program, and the program is told what a no-error one would tell it. */
#pragma once

#include "capture/gl/driver/call.h"

/* Call before the driver makes a context, once `like` has the attributes of `list`. Returns the list for the driver. */
const int *gl_no_error_withhold(GlContext *like, const int *list);
/* Call when the context is first current and its version is known. */
void gl_no_error_identify(GlContext *context);
/* Abandons the capture, and returns true, if the driver's own settings have turned the context's checks off. */
bool gl_no_error_refuses_capture(const GlContext *context);

/* glGetError, and the queries that answer for GL_CONTEXT_FLAGS. */
GlHandler gl_no_error_get_error, gl_no_error_get_integer;
