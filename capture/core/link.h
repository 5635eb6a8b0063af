/* The hook's end of the control page (control.h). Any thread may call these. */
#pragma once

#include "capture/core/session.h"
#include "common/wire/control.h"

/* Null outside `frame2c capture`, and in a process that --process leaves out. */
Control *link_control(void);
const char *link_folder(void);
/* This process's slot, claimed at the first call, and again after a fork. Null if there is none to be had. */
Slot *link_slot(void);
/* True once frame2c has ended, and if the run folder has been deleted under it. It makes system calls. */
bool link_is_broken(void);
/* Whether the control page has left the disk, with or without the rest of the run folder. */
bool link_is_deleted(void);

/* These wait a little if frame2c is behind. `ticket` may be null. */
void link_post(MessageKind kind, const Ticket *ticket, const char *text);
void link_post_time(const FrameTime *time);
/* Tells the user, through frame2c. */
void link_notice(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Lets the function of session_poll_key() look for the key, which then shows in Slot.trigger. */
void link_poll_key(void);
/* The same, after a short sleep. */
void link_idle(void);
