#include "capture/core/take.h"

#include "capture/core/hidden.h"
#include "capture/core/link.h"
#include "capture/core/spool_lifetime.h"
#include "capture/core/spool_writer.h"

static _Atomic(const Backend *) recording[API_COUNT];
/* Were recording when the process forked, and are stopped only if the child comes to need them. */
static const Backend *orphans[API_COUNT];
static _Atomic(const char *) lost_track;

void session_lost_track(const char *what)
{
    lost_track = what;
    if (link_control())
        link_control()->track_lost = true;
}

static void abandon_if_track_lost(void)
{
    const char *what = lost_track;
    if (what)
        spool_abandon("memory ran out while keeping track of %s; start the program again with more", what);
}

void take_add_backend(const Backend *backend)
{
    ApiId id = backend->api->id;
    if (orphans[id]) {
        orphans[id]->end(BOUNDARY_PRESENT);
        orphans[id] = NULL;
    }
    backend->begin();
    hidden_record(backend->api);
    recording[id] = backend;
}

static void tell_outcome(Slot *slot, bool whole)
{
    link_post(whole ? MESSAGE_CAPTURED : MESSAGE_FAILED, &slot->ticket, slot->spool.failure);
    slot->stage = STAGE_IDLE;
}

void take_begin(Slot *slot, Ticket ticket, const Backend *const *backends, size_t count)
{
    /* With frame2c gone, spools would only fill the disk. With the folder gone, it is still to be told. */
    bool deleted = link_is_deleted();
    if (!deleted && link_is_broken())
        return;
    ticket.spool = ++link_control()->spool_count;
    slot->ticket = ticket;
    slot->stage = STAGE_SNAPSHOT;
    spool_open(link_folder(), &ticket, slot->name, &slot->spool);
    if (deleted)
        spool_abandon(CONTROL_DELETED);
    abandon_if_track_lost();
    if (slot->spool.failure[0]) {
        tell_outcome(slot, false);
        return;
    }
    for (size_t i = 0; i < count; i++)
        if (backends[i])
            take_add_backend(backends[i]);
    slot->stage = STAGE_FRAME;
}

/* All but the closer are told of a present, so that they only stop. */
static void end_backends(const Backend *closer, Boundary boundary)
{
    for (int id = 0; id < API_COUNT; id++) {
        const Backend *backend = atomic_exchange(&recording[id], NULL);
        if (backend)
            backend->end(backend == closer ? boundary : BOUNDARY_PRESENT);
    }
}

void take_finish(Slot *slot, const Backend *closer, Boundary boundary)
{
    end_backends(closer, boundary);
    hidden_record(closer->api);
    abandon_if_track_lost();
    tell_outcome(slot, spool_close(closer->api, slot->ticket.frame));
}

void take_discard(Slot *slot)
{
    spool_discard();
    end_backends(NULL, BOUNDARY_PRESENT);
    slot->stage = STAGE_IDLE;
}

void take_forget(void)
{
    for (int id = 0; id < API_COUNT; id++)
        if (recording[id])
            orphans[id] = atomic_exchange(&recording[id], NULL);
    spool_forget();
}

bool take_is_recording(const Backend *backend)
{
    return recording[backend->api->id];
}

const Backend *take_busiest_backend(void)
{
    const Backend *busiest = NULL;
    for (int id = 0; id < API_COUNT; id++) {
        const Backend *backend = recording[id];
        if (backend && (!busiest || spool_frame_calls(backend->api) > spool_frame_calls(busiest->api)))
            busiest = backend;
    }
    return busiest;
}
