/* The frame's contexts, which of them is current and with which windows, and the harness's own context for reading. */
#pragma once

#include "gl/drawables.h"
#include "gl/redirect.h"

typedef struct HarnessAccumulation HarnessAccumulation;

struct HarnessContext {
    ContextInfo info;
    EGLContext egl;
    HarnessReader reader;
    HarnessRedirection redirection;
    bool was_current, has_viewport;
    void *select_buffer, *feedback_buffer;
    HarnessAccumulation *accumulation; /* one allocation, or null */
    int share_group;                   /* from 0 */
    ReplayContext next;
};

typedef struct {
    ReplayContext contexts, current; /* the list has the newest first */
    ReplayWindow draw, read;
    void (*on_first_use)(void); /* is called when a context has first been made current */
} HarnessBindings;

extern HarnessBindings harness_contexts;

/* Of the current context. */
bool harness_contexts_fixed_function(void);

/* The harness reads through a context of its own, which shares the objects of `context` and has `window` as its
 * surface; either may be null. With a window, only that window may be read. So no state of the frame's can spoil a
 * read, and no read can spoil the frame. */
HarnessReader *harness_contexts_enter_reader(ReplayContext context, ReplayWindow window);
void harness_contexts_leave_reader(void);
