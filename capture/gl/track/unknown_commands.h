/* Functions that the driver has and our registry does not. Their arguments are unknown, so they cannot be recorded; but
 * a stub notes each call, so that a frame which depends on one does not replay wrongly in silence. Any thread may call
 * these. */
#pragma once

#define GL_UNKNOWN_COMMAND_LIMIT 256

#ifndef __ASSEMBLER__

#include "capture/gl/driver/driver.h"

/* For the stubs, by index: each sets its flag, and jumps to its target. */
extern _Atomic bool gl_unknown_commands_called[GL_UNKNOWN_COMMAND_LIMIT];
extern GlFunction *gl_unknown_commands_targets[GL_UNKNOWN_COMMAND_LIMIT];

/* The index of the stub that now stands for the function, or -1 if all are taken. */
int gl_unknown_commands_watch(const char *name, GlFunction *function);
/* Forgets which have been called. With `warn`, it first names them in the open capture. */
void gl_unknown_commands_report(bool warn);

#endif
