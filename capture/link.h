/* The hook's end of the control page (control.h). Any thread may call these. */
#pragma once

#include "capture/control.h"

/* Null outside `frame2c capture`, and in a process that --process leaves out. */
Control *link_control(void);
const char *link_folder(void);
/* This process's slot, claimed at the first call, and again after a fork. Null if there is none to be had. */
Slot *link_slot(void);
/* True once frame2c has ended, and if the run folder has been deleted under it. It makes system calls. */
bool link_is_broken(void);

/* These wait a little if frame2c is behind. `ticket` may be null. */
void link_post(MessageKind kind, const Ticket *ticket, const char *text);
void link_post_time(const FrameTime *time);
/* Tells the user, through frame2c. */
void link_notice(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* For window systems where the hook itself listens for link_control()->settings.key. */
void link_key_pressed(void);
/* `listen` is called now and then on the thread that is held by --pause, and must not block. */
void link_set_listener(void (*listen)(void));
/* Sleeps for a moment, and lets the listener look for the key. */
void link_idle(void);

typedef struct HudStatus {
    const char *key;            /* its name */
    uint64_t frame;             /* being drawn, from 1 */
    bool capturing;             /* this frame */
    char message[CONTROL_TEXT]; /* "saved to ..." or why not; may be empty */
    uint64_t message_age_ns;
} HudStatus;

/* False if no HUD is wanted. */
bool link_hud_status(HudStatus *status);
