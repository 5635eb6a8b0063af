/* The lock covers the turn from one frame to the next, the backends' begin() and end() included. What a backend asks in
 * mid-frame, perhaps with a lock of its own held, is answered without it. */
#include "capture/core/session.h"

#include "capture/core/capturing.h"
#include "capture/core/link.h"
#include "capture/core/schedule.h"
#include "capture/core/spool_writer.h"
#include "capture/os/float_mode.h"
#include "capture/os/glibc.h"
#include "capture/os/hook.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* How many frames of other windows or APIs may end while a capture waits for its own. */
enum { MOST_OTHER_FRAMES = 1000 };
/* How long the HUD shows a status. */
#define STATUS_NS UINT64_C(5000000000)

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic(const Backend *) attached[API_COUNT];
static _Atomic uint64_t chosen_window;  /* Schedule.window */
static _Atomic uint64_t closing_window; /* whose present ends the capture; 0 for any */
static atomic_bool bracketed;           /* frame2c_begin() began the capture */
static _Atomic uint64_t unclaimed;      /* the capture's number, until a thread claims the ending of it */
static _Atomic(KeyPoll *) key_pressed;

/* Zeroed in the child of a fork, which counts its own frames. */
static struct {
    ProcessSlot *slot;
    Schedule schedule;
    uint64_t frame_start, frame_start_cpu;
    uint64_t bracket_count, capture_count;
    unsigned frames_passed; /* since the capture began */
    bool bracket_waits;     /* for the first context or instance */
    bool deferral_told;
    bool exit_awaited;
} session;

static HOOK_THREAD_LOCAL struct {
    unsigned driver_depth;
    bool inside;
    /* What session_closes_capture() saw of the call that session_boundary_passed() will hear of next. */
    bool asked, shows_chosen;
    uint64_t claimed; /* the number of the capture that it ends, or 0 */
    int saved_errno, cancel_state;
} this_thread;

static const CaptureSettings *settings(void)
{
    return &link_control()->settings;
}

static bool is_capturing(void)
{
    return capturing_is_open(session.slot);
}

/* A press then shows in the slot's trigger. */
static void poll_key(void)
{
    KeyPoll *pressed = key_pressed;
    uint64_t window = 0;
    if (pressed && pressed(&window) && link_slot())
        link_slot()->trigger = window ? window : CONTROL_ANY_WINDOW;
}

static void start_clock(void)
{
    session.frame_start = control_now();
    session.frame_start_cpu = settings()->timeline ? control_clock(CLOCK_PROCESS_CPUTIME_ID) : 0;
}

/* False if there is no session, or if this thread is in it already, having called the driver from begin() or end(). */
static bool enter(void)
{
    ProcessSlot *slot = this_thread.inside ? NULL : link_slot();
    if (!slot)
        return false;
    this_thread.inside = true;
    this_thread.saved_errno = errno;
    float_mode_enter();
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &this_thread.cancel_state);
    pthread_mutex_lock(&lock);
    if (!session.slot) {
        session.slot = slot;
        schedule_init(&session.schedule, link_control(), slot);
        start_clock();
    }
    return true;
}

static void leave(void)
{
    pthread_mutex_unlock(&lock);
    pthread_setcancelstate(this_thread.cancel_state, NULL);
    float_mode_leave();
    errno = this_thread.saved_errno;
    this_thread.inside = false;
}

static void begin_capture(CaptureRequest request, const Backend *const *backends, size_t count)
{
    session.frames_passed = 0;
    unclaimed = ++session.capture_count;
    capturing_begin(session.slot, request, backends, count);
    schedule_serve(&session.schedule, &request);
}

static void finish_capture(const Backend *closer, Boundary boundary)
{
    if (!bracketed)
        session.slot->request.frame = session.slot->frames + 1;
    capturing_finish(session.slot, closer, boundary);
    bracketed = false;
}

static bool is_deferred(const Backend *backend, const CaptureRequest *request)
{
    const char *obstacle = backend->obstacle ? backend->obstacle() : NULL;
    if (obstacle && !session.deferral_told)
        link_notice("the capture of frame %" PRIu64 " is put off: %s", request->frame, obstacle);
    session.deferral_told = obstacle;
    return obstacle;
}

static void start_if_due(const Backend *backend, bool chosen_shown)
{
    CaptureRequest request;
    if (!schedule_is_due(&session.schedule, session.slot->frames + 1, chosen_shown, &request) ||
        is_deferred(backend, &request))
        return;
    closing_window = request.listed ? 0 : session.schedule.window;
    begin_capture(request, &backend, 1);
}

/* Other threads may end frames meanwhile, so the lock is let go. */
static void hold(bool until_trigger)
{
    Control *control = link_control();
    unsigned releases = control->releases;
    if (until_trigger) {
        schedule_take_trigger(&session.schedule);
        session.slot->paused = true;
        link_post(MESSAGE_PAUSED, &session.slot->request, "");
    }
    session.slot->satisfied = schedule_is_satisfied(&session.schedule);
    pthread_mutex_unlock(&lock);
    while (control->releases == releases && !control->ending && !link_is_broken() &&
           !(until_trigger && schedule_take_trigger(&session.schedule))) {
        link_sleep_briefly();
        poll_key();
    }
    pthread_mutex_lock(&lock);
    session.slot->paused = false;
    start_clock();
}

static void after_capture(void)
{
    CaptureRequest next;
    bool more = schedule_is_due(&session.schedule, session.slot->frames + 1, true, &next);
    if (settings()->pause && !more && !session.slot->spool.failure[0])
        hold(true);
    start_clock();
}

/* With --exit the program is held one frame after its last capture, by when that frame is surely shown, so that it
 * neither runs to an end of its own nor takes the processor from frame2c. */
static void await_exit(void)
{
    if (!settings()->exit || !session.slot->satisfied || session.exit_awaited || is_capturing())
        return;
    session.exit_awaited = true;
    hold(false);
}

static void note_if_satisfied(void)
{
    if (!session.slot->satisfied && !is_capturing() && schedule_is_satisfied(&session.schedule))
        session.slot->satisfied = true;
}

static FrameTime count_frame(bool captured, uint64_t end)
{
    FrameTime time = {.frame = ++session.slot->frames, .start = session.frame_start, .end = end, .captured = captured};
    session.frame_start = end;
    if (settings()->timeline) {
        uint64_t cpu = control_clock(CLOCK_PROCESS_CPUTIME_ID);
        time.cpu_ns = cpu - session.frame_start_cpu;
        session.frame_start_cpu = cpu;
        link_post_time(&time);
    }
    return time;
}

static void pass_boundary(const Backend *backend, Boundary boundary, bool closes, bool shows_chosen)
{
    uint64_t now = control_now();
    poll_key();
    await_exit();
    bool captured = is_capturing();
    if (captured && !closes && !bracketed && ++session.frames_passed == MOST_OTHER_FRAMES) {
        spool_abandon("its window stopped drawing while another went on; try again when it draws");
        closes = true;
    }
    closes = closes && captured;
    if (closes)
        finish_capture(backend, boundary);
    FrameTime time = count_frame(captured, now > session.frame_start ? now : session.frame_start);
    if (closes)
        after_capture();
    if (!is_capturing() && !session.slot->paused && boundary != BOUNDARY_EXIT) {
        schedule_poll(&session.schedule, &time);
        chosen_window = session.schedule.window;
        start_if_due(backend, shows_chosen);
    }
    note_if_satisfied();
}

static void at_exit(void)
{
    if (!session.slot || session.slot->pid != getpid())
        return;
    session.slot->exited = true;
    /* The lock is left alone where it can be, since another thread may have it for good. */
    if (settings()->boundary != BOUNDARY_EXIT || !enter())
        return;
    const Backend *backend = capturing_busiest_backend();
    if (backend && spool_frame_calls(backend->api))
        pass_boundary(backend, BOUNDARY_EXIT, true, false);
    leave();
}

static void at_main_thread_exit(void *unused)
{
    (void)unused;
    at_exit();
}

static void in_child(void)
{
    lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    session = (__typeof__(session)){0};
    bracketed = false;
    chosen_window = 0;
    capturing_forget();
}

/* exit() runs the destructors of its thread before any atexit() function, which is the only time when the driver, whose
 * own clean-up is registered later than ours, can still be called. */
static void watch_process(void)
{
    if (pthread_atfork(NULL, NULL, in_child) != 0 || atexit(at_exit) != 0)
        session_lost_track("the process");
    if (settings()->boundary == BOUNDARY_EXIT && glibc_is_main_thread())
        glibc_at_thread_exit(at_main_thread_exit);
}

static bool enter_watched(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (link_control())
        pthread_once(&once, watch_process);
    return enter();
}

/* A bracket is the calls from frame2c_begin() to frame2c_end(). In a program that presents nothing, brackets are the
 * frames: they are numbered as such, and --frame picks from them. */
static void begin_bracket(void)
{
    bool are_frames = session.slot->frames == 0;
    if (bracketed || (is_capturing() && !are_frames))
        return;
    CaptureRequest request = {.frame = are_frames ? ++session.bracket_count : session.slot->frames + 1,
                              .triggered = true};
    if (are_frames && settings()->frame_count) {
        if (control_next_listed(settings(), request.frame) != request.frame)
            return;
        request.listed = request.frame;
    }
    if (is_capturing())
        capturing_discard(session.slot);
    await_exit();

    const Backend *backends[API_COUNT];
    for (int id = 0; id < API_COUNT; id++) {
        backends[id] = attached[id];
        const char *obstacle = backends[id] && backends[id]->obstacle ? backends[id]->obstacle() : NULL;
        if (obstacle) {
            link_post(MESSAGE_FAILED, &request, obstacle);
            return;
        }
    }
    if (link_control()->ending)
        return;
    closing_window = 0;
    begin_capture(request, backends, API_COUNT);
    bracketed = is_capturing();
}

static bool any_attached(void)
{
    for (int id = 0; id < API_COUNT; id++)
        if (attached[id])
            return true;
    return false;
}

/* These two are what the installed frame2c.h looks up. */
HOOK_EXPORT void frame2c_hook_begin(void)
{
    if (!enter_watched())
        return;
    session.bracket_waits = !any_attached();
    if (!session.bracket_waits)
        begin_bracket();
    leave();
}

HOOK_EXPORT void frame2c_hook_end(void)
{
    if (!enter_watched())
        return;
    session.bracket_waits = false;
    if (bracketed) {
        finish_capture(capturing_busiest_backend(), BOUNDARY_MARKER);
        after_capture();
        note_if_satisfied();
    }
    leave();
}

bool session_wants(const Api *api)
{
    Control *control = link_control();
    if (!control)
        return false;
    if (control->settings.api == API_COUNT)
        return this_thread.driver_depth == 0;
    if (control->settings.api != api->id)
        control->apis_left_out |= 1U << api->id;
    return control->settings.api == api->id;
}

void session_enter_driver(void)
{
    this_thread.driver_depth++;
}

void session_leave_driver(void)
{
    this_thread.driver_depth--;
}

void session_attach(const Backend *backend)
{
    if (!enter_watched())
        return;
    bool is_new = !atomic_exchange(&attached[backend->api->id], backend);
    if (session.bracket_waits) {
        session.bracket_waits = false;
        begin_bracket();
    } else if (is_capturing()) {
        if (is_new)
            capturing_add_backend(backend);
    } else if (session.slot->frames == 0 && session.bracket_count == 0) {
        start_if_due(backend, false);
    }
    leave();
}

Boundary session_boundary(void)
{
    return link_control() ? settings()->boundary : BOUNDARY_PRESENT;
}

bool session_wants_results(void)
{
    return bracketed || session_boundary() != BOUNDARY_PRESENT;
}

/* frame2c matches X11 windows against the window that has the focus. */
static void publish_window(ProcessSlot *slot, uint64_t window)
{
    static atomic_uint next;
    for (int i = 0; i < CONTROL_WINDOWS; i++)
        if (slot->windows[i] == window)
            return;
    slot->windows[next++ % CONTROL_WINDOWS] = window;
}

static bool is_counted(const Backend *backend, Boundary boundary)
{
    return attached[backend->api->id] && boundary == settings()->boundary && !this_thread.inside && link_slot();
}

bool session_closes_capture(const Backend *backend, Boundary boundary, uint64_t window)
{
    if (!is_counted(backend, boundary))
        return false;
    if (window && window <= UINT32_MAX)
        publish_window(link_slot(), window);
    /* Read first, so that a thread which is slow here cannot claim a later capture than the one it looked at. */
    uint64_t number = unclaimed;
    uint64_t wanted = closing_window;
    bool closes = capturing_is_recording(backend) && (!wanted || wanted == window) &&
                  (!bracketed || boundary == BOUNDARY_PRESENT || boundary == BOUNDARY_EXIT);
    if (closes && !this_thread.claimed && atomic_compare_exchange_strong(&unclaimed, &number, 0))
        this_thread.claimed = number;
    this_thread.asked = true;
    this_thread.shows_chosen |= window && window == chosen_window;
    return closes && this_thread.claimed;
}

bool session_is_closed_by_another(void)
{
    return !unclaimed && !this_thread.claimed;
}

void session_boundary_passed(const Backend *backend, Boundary boundary, uint64_t window)
{
    if (!is_counted(backend, boundary))
        return;
    /* An answer given before the call stands: a capture that began meanwhile has no reference from it. */
    if (!this_thread.asked)
        session_closes_capture(backend, boundary, window);
    uint64_t claimed = this_thread.claimed;
    bool shows_chosen = this_thread.shows_chosen;
    this_thread.asked = this_thread.shows_chosen = false;
    this_thread.claimed = 0;
    if (!enter())
        return;
    pass_boundary(backend, boundary, claimed && claimed == session.capture_count, shows_chosen);
    leave();
}

uint64_t session_cut_short(const Backend *backend)
{
    if (!enter())
        return 0;
    uint64_t frame = session.slot->frames + 1;
    if (is_capturing() && capturing_is_recording(backend)) {
        finish_capture(backend, BOUNDARY_PRESENT);
        note_if_satisfied();
    }
    leave();
    return frame;
}

void session_lost_track(const char *what)
{
    capturing_refuse_all(what);
}

void session_tell(const char *text)
{
    link_post(MESSAGE_NOTICE, NULL, text);
}

bool session_key(uint32_t *keysym, uint32_t *modifiers)
{
    if (!link_control())
        return false;
    *keysym = settings()->key.keysym;
    *modifiers = settings()->key.modifiers;
    return true;
}

void session_poll_key(KeyPoll *pressed)
{
    key_pressed = pressed;
}

void session_tell_no_key(const char *cause)
{
    if (link_control())
        link_notice("the key is not armed: %s; capture with 'frame2c trigger %d'", cause, link_control()->owner);
}

bool session_hud_wanted(void)
{
    return link_control() && settings()->hud;
}

bool session_hud_status(HudStatus *status)
{
    ProcessSlot *slot = session_hud_wanted() ? link_slot() : NULL;
    if (!slot)
        return false;
    *status = (HudStatus){.frame = slot->frames + 1};
    if (link_control()->key_armed || key_pressed)
        snprintf(status->key, sizeof status->key, "%s", settings()->key.name);
    uint64_t written_at = slot->status_at;
    if (written_at && control_now() - written_at < STATUS_NS)
        snprintf(status->news, sizeof status->news, "%.*s", CONTROL_TEXT - 1, slot->status);
    if (written_at != slot->status_at)
        status->news[0] = '\0';
    return true;
}
