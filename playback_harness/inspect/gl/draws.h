/* Which calls are events, and making a draw once more. Every draw command is intercepted to keep its arguments. What
 * stands between glBegin and glEnd is compiled into a display list, if it is to be repeated. */
#pragma once

#include "gl/driver.h"

#define HARNESS_OWN_MODE UINT32_MAX

/* Call once. */
void harness_draws_track(void);
/* Whether this call is an event: not one that is only compiled into a list, or is part of a glBegin's. */
bool harness_draws_begin_event(const char *call);
/* The command of the event under way; "" for the glEnd of a glBegin that a display list made. */
const char *harness_draws_call(void);
/* Whether that event arrives once its arguments have been seen here. */
bool harness_draws_is_intercepted(void);
bool harness_draws_is_compiling(void);

/* These are of an event that has arrived and is yet to be made. */
bool harness_draws_can_repeat(void);
/* Whether it is given one kind of primitive, which a repeat can replace. */
bool harness_draws_has_mode(void);
bool harness_draws_calls_lists(void);
/* The state that the call itself changes is put back, but not what it draws or stores. */
void harness_draws_repeat(GLenum mode);
