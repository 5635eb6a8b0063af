#include "capture/core/capturing.h"

#include "capture/core/hidden.h"
#include "capture/core/link.h"
#include "capture/core/spool_writer.h"
#include "capture/os/process_name.h"

static _Atomic(const Backend *) recording[API_COUNT];
/* The backends that were recording when the process forked. Each is stopped only if the child comes to need it. */
static const Backend *inherited[API_COUNT];
static _Atomic(const char *) lost_track;

void capturing_refuse_all(const char *what)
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

void capturing_add_backend(const Backend *backend)
{
    ApiId id = backend->api->id;
    if (inherited[id]) {
        inherited[id]->end(BOUNDARY_PRESENT);
        inherited[id] = NULL;
    }
    backend->begin();
    hidden_record(backend->api);
    const char *given_name = process_name_given_to_mesa();
    if (given_name)
        spool_note(backend->api, "executable", given_name);
    recording[id] = backend;
}

static void tell_outcome(ProcessSlot *slot, bool whole)
{
    link_post(whole ? MESSAGE_CAPTURED : MESSAGE_FAILED, &slot->request, slot->spool.failure);
    slot->stage = STAGE_IDLE;
}

void capturing_begin(ProcessSlot *slot, CaptureRequest request, const Backend *const *backends, size_t count)
{
    /* With frame2c gone, spools would only fill the disk. With only the folder gone, frame2c must still be told. */
    bool deleted = link_is_deleted();
    if (!deleted && link_is_broken())
        return;
    request.spool = ++link_control()->spool_count;
    slot->request = request;
    slot->stage = STAGE_SNAPSHOT;
    spool_open(link_folder(), &request, slot->name, &slot->spool);
    if (deleted)
        spool_abandon(CONTROL_DELETED);
    abandon_if_track_lost();
    if (slot->spool.failure[0]) {
        tell_outcome(slot, false);
        return;
    }
    for (size_t i = 0; i < count; i++)
        if (backends[i])
            capturing_add_backend(backends[i]);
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

void capturing_finish(ProcessSlot *slot, const Backend *closer, Boundary boundary)
{
    end_backends(closer, boundary);
    hidden_record(closer->api);
    abandon_if_track_lost();
    tell_outcome(slot, spool_close(closer->api, slot->request.frame));
}

void capturing_discard(ProcessSlot *slot)
{
    spool_discard();
    end_backends(NULL, BOUNDARY_PRESENT);
    slot->stage = STAGE_IDLE;
}

void capturing_forget(void)
{
    for (int id = 0; id < API_COUNT; id++)
        if (recording[id])
            inherited[id] = atomic_exchange(&recording[id], NULL);
    spool_forget();
}

bool capturing_is_recording(const Backend *backend)
{
    return recording[backend->api->id];
}

const Backend *capturing_busiest_backend(void)
{
    const Backend *busiest = NULL;
    for (int id = 0; id < API_COUNT; id++) {
        const Backend *backend = recording[id];
        if (backend && (!busiest || spool_frame_calls(backend->api) > spool_frame_calls(busiest->api)))
            busiest = backend;
    }
    return busiest;
}
