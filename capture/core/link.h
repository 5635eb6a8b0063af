/* The hook's end of the control page (control.h). Any thread may call these. */
#pragma once

#include "common/wire/control.h"

/* Null outside `frame2c capture`, and in a process that --process leaves out. */
Control *link_control(void);
const char *link_folder(void);
/* This process's slot, claimed at the first call, and again after a fork. Null if there is none to be had. */
ProcessSlot *link_slot(void);
/* True once frame2c has ended, and if the run folder has been deleted under it. It makes system calls. */
bool link_is_broken(void);
/* Whether the control page has left the disk, with or without the rest of the run folder. */
bool link_is_deleted(void);

/* These wait a little if frame2c is behind. `request` may be null. */
void link_post(MessageKind kind, const CaptureRequest *request, const char *text);
void link_post_time(const FrameTime *time);
/* Tells the user, through frame2c. */
void link_notice(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* For loops that wait on frame2c. */
void link_sleep_briefly(void);
