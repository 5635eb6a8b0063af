#include "capture/core/schedule.h"

void schedule_init(Schedule *schedule, Control *control, Slot *slot)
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
static bool was_slow(const Settings *settings, const FrameTime *time)
{
    return settings->slower_ns && time->frame > 1 && !time->captured && time->end - time->start > settings->slower_ns;
}

void schedule_poll(Schedule *schedule, const FrameTime *time)
{
    Control *control = schedule->control;
    const Settings *settings = &control->settings;
    /* A trigger waits while an earlier one's frames are being taken, but replaces one whose window has not drawn. */
    unsigned owed = schedule->slot->owed;
    if (owed != 0 && owed != settings->count)
        return;

    uint64_t window = schedule_take_trigger(schedule);
    if (settings->after && time->end >= settings->after && claim(&control->after_taken))
        window = CONTROL_ANY_WINDOW;
    if (was_slow(settings, time) && claim(&control->slower_taken))
        window = CONTROL_ANY_WINDOW;
    if (!window)
        return;
    schedule->window = window == CONTROL_ANY_WINDOW ? 0 : window;
    schedule->slot->owed = settings->count;
}

bool schedule_is_due(const Schedule *schedule, uint64_t frame, bool window_shown, Ticket *ticket)
{
    *ticket = (Ticket){.frame = frame, .listed = schedule->listed <= frame ? schedule->listed : 0};
    /* A listed frame ends at the next present of any window, so it cannot stand for a frame of a chosen one. */
    ticket->triggered = schedule->slot->owed && (!schedule->window || (window_shown && !ticket->listed));
    return (ticket->listed || ticket->triggered) && !schedule->control->ending;
}

void schedule_serve(Schedule *schedule, const Ticket *ticket)
{
    schedule->served = true;
    if (ticket->listed)
        schedule->listed = control_next_listed(&schedule->control->settings, ticket->listed + 1);
    if (ticket->triggered && schedule->slot->owed)
        schedule->slot->owed--;
}

bool schedule_is_satisfied(const Schedule *schedule)
{
    const Control *control = schedule->control;
    return schedule->served && !schedule->listed && !schedule->slot->owed &&
           (!control->settings.after || control->after_taken) &&
           (!control->settings.slower_ns || control->slower_taken);
}
