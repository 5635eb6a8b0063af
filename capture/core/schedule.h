/* Which frames of this process are to be captured. The session calls these, under its lock. */
#pragma once

#include "common/wire/control.h"

typedef struct Schedule {
    Control *control;
    ProcessSlot *slot;
    uint64_t listed; /* the first frame of --frame that has not begun, or 0 */
    uint64_t window; /* that the frames in ProcessSlot.frames_due are to be of, or 0 for any */
    bool served;     /* some capture has begun */
} Schedule;

void schedule_init(Schedule *schedule, Control *control, ProcessSlot *slot);
/* Takes a waiting press of the key or `frame2c trigger`, and returns its window as ProcessSlot.trigger does. */
uint64_t schedule_take_trigger(Schedule *schedule);
/* A frame has ended and no capture is under way: looks at the triggers. */
void schedule_poll(Schedule *schedule, const FrameTime *time);

/* Whether `frame` is wanted, and for what. `window_shown` says that Schedule.window was the last to be presented. */
bool schedule_is_due(const Schedule *schedule, uint64_t frame, bool window_shown, CaptureRequest *request);
/* The request's capture has begun, or has failed for good. */
void schedule_serve(Schedule *schedule, const CaptureRequest *request);
/* Whether something was captured, and the options ask for no more. */
bool schedule_is_satisfied(const Schedule *schedule);
