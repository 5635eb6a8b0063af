/* Carries out a call of the program's: its before= handler, the driver's function, and its after= handler. Call it on
 * the context's thread. The handlers are skipped for a call that is only compiled into a display list. */
#pragma once

#include "capture/gl/driver/call.h"

void gl_execute(GlCall *call);
