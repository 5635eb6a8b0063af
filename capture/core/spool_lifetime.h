/* The session's half of the spool writer: one spool is open at a time. Calls to these must not overlap. */
#pragma once

#include "common/wire/control.h"

/* Starts the ticket's spool in `folder`. Why it fails, now or later, is left in `state`. */
bool spool_open(const char *folder, const Ticket *ticket, const char *program, SpoolState *state);
/* How many of the program's own calls to this API it holds. */
uint64_t spool_frame_calls(const Api *api);
/* Ends it as that frame of that API. False if it has failed, and then nothing is left of it. */
bool spool_close(const Api *api, uint64_t frame);
void spool_discard(void);
/* For the child of a fork, which must leave its parent's spool alone. */
void spool_forget(void);
