#include "capture/core/schedule.h"

void schedule_init(Schedule *schedule, Control *control, ProcessSlot *slot)
{
    *schedule = (Schedule){.control = control, .slot = slot, .listed = control_next_listed(&control->settings, 1)};
}

/* It looks before it writes, since a store to the page on every frame would have the disk write it over and over. */
static uint64_t take(_Atomic uint64_t *trigger)
{
    return *trigger ? atomic_exchange(trigger, 0) : 0;
}

uint64_t schedule_take_trigger(Schedule *schedule)
{
    uint64_t window = take(&schedule->slot->trigger);
    return window ? window : take(&schedule->control->trigger);
}

/* --after and --slower-than each act once in a run, in whichever process comes first. */
static bool claim(atomic_bool *taken)
{
    return !*taken && !atomic_exchange(taken, true);
}

/* The first frame takes in the program's start-up, and a captured one the snapshot. */
static bool was_slow(const CaptureSettings *settings, const FrameTime *time)
{
    return settings->slower_ns && time->frame > 1 && !time->captured && time->end - time->start > settings->slower_ns;
}

void schedule_poll(Schedule *schedule, const FrameTime *time)
{
    Control *control = schedule->control;
    const CaptureSettings *settings = &control->settings;
    /* A trigger waits while an earlier one's frames are being taken, but replaces one whose window has not drawn. */
    unsigned frames_due = schedule->slot->frames_due;
    if (frames_due != 0 && frames_due != settings->count)
        return;

    uint64_t window = schedule_take_trigger(schedule);
    if (settings->after && time->end >= settings->after && claim(&control->after_taken))
        window = CONTROL_ANY_WINDOW;
    if (was_slow(settings, time) && claim(&control->slower_taken))
        window = CONTROL_ANY_WINDOW;
    if (!window)
        return;
    schedule->window = window == CONTROL_ANY_WINDOW ? 0 : window;
    schedule->slot->frames_due = settings->count;
}

bool schedule_is_due(const Schedule *schedule, uint64_t frame, bool window_shown, CaptureRequest *request)
{
    *request = (CaptureRequest){.frame = frame, .listed = schedule->listed <= frame ? schedule->listed : 0};
    /* A listed frame ends at the next present of any window, so it cannot stand for a frame of a chosen one. */
    request->triggered = schedule->slot->frames_due && (!schedule->window || (window_shown && !request->listed));
    return (request->listed || request->triggered) && !schedule->control->ending;
}

void schedule_serve(Schedule *schedule, const CaptureRequest *request)
{
    schedule->served = true;
    if (request->listed)
        schedule->listed = control_next_listed(&schedule->control->settings, request->listed + 1);
    if (request->triggered && schedule->slot->frames_due)
        schedule->slot->frames_due--;
}

bool schedule_is_satisfied(const Schedule *schedule)
{
    const Control *control = schedule->control;
    return schedule->served && !schedule->listed && !schedule->slot->frames_due &&
           (!control->settings.after || control->after_taken) &&
           (!control->settings.slower_ns || control->slower_taken);
}
