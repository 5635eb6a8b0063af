#include "inspect/events.h"

#include "core/options.h"
#include "core/stage.h"
#include "inspect/api.h"
#include "inspect/costs.h"
#include "os/base.h"
#include "os/process.h"

#include <string.h>

bool harness_watching;

static HarnessRun run;
static const HarnessVisit *visit;
static unsigned run_number;
static bool needs_reset;
static HarnessEvent *events;
static int count, room;
static int awaited;   /* an event that is to be visited when it arrives, or 0 */
static bool opened;   /* the next event has begun, by harness_events_open() */
static bool underway; /* an event's call is being made */
static double cpu_since;

/* Where a back end has no room for every look, they are spread over several runs of the frame. */
static int first_visited, first_put_off;

bool harness_events_wanted(void)
{
    return harness_options.stop_at || harness_options.skip || harness_options_inspect();
}

int harness_events_count(void)
{
    return count;
}

const HarnessEvent *harness_events_at(int number)
{
    return &events[number - 1];
}

static bool is_made(int event)
{
    bool stopped = run != HARNESS_PLAIN && harness_options.stop_at && event > harness_options.stop_at;
    return !stopped && !first_put_off && !harness_options_skip(event);
}

static bool is_visited(int event)
{
    return run == HARNESS_VISITED && event >= first_visited && !first_put_off && (!visit->wants || visit->wants(event));
}

static void start(int event)
{
    awaited = is_visited(event) && visit->before ? event : 0;
    if (run == HARNESS_TIMED) {
        double paused = harness_process_now_us();
        harness_api_start_timer(event);
        cpu_since += harness_process_now_us() - paused;
    }
}

void harness_events_arrive(void)
{
    int event = awaited;
    awaited = 0;
    if (event)
        visit->before(event);
}

bool harness_events_will_repeat(void)
{
    return awaited && visit->repeats;
}

static void finish(int event)
{
    awaited = 0;
    if (is_visited(event) && visit->after)
        visit->after(event);
}

bool harness_events_open(void)
{
    opened = is_made(count + 1);
    if (opened)
        start(count + 1);
    return opened;
}

static bool begin_watched(const char *call, const char *file, int line, void *stream)
{
    if (!harness_api_is_event(call, stream))
        return true;
    if (count == room) {
        room = 2 * room + 1024;
        events = harness_resize(events, (size_t)room * sizeof *events);
    }
    /* The compiler was given the path from the build folder. */
    for (const char *later = file; (later = strstr(later, "/src/"));)
        file = ++later;
    events[count++] = (HarnessEvent){.call = call, .file = file, .line = line};

    if (is_made(count) && is_visited(count) && !harness_api_has_room())
        first_put_off = count;
    underway = is_made(count);
    if (underway && !opened)
        start(count);
    opened = false;
    if (!underway && count == harness_options.stop_at)
        finish(count);
    return underway;
}

bool harness_event_begin(const char *call, const char *file, int line, void *stream)
{
    bool made = !harness_watching || begin_watched(call, file, line, stream);
    if (harness_stage_wrapper.before)
        harness_stage_wrapper.before(call);
    if (harness_stage_wrapper.after && !made)
        harness_stage_wrapper.after();
    if (awaited && underway && !harness_api_arrives_later())
        harness_events_arrive();
    return made;
}

void harness_event_end(void)
{
    if (harness_stage_wrapper.after)
        harness_stage_wrapper.after();
    if (!underway)
        return;
    underway = false;
    harness_api_end_event();
    finish(count);
    if (run == HARNESS_TIMED) {
        /* An event is charged with the calls that lead up to it. */
        harness_costs_take_cpu(count, harness_process_now_us() - cpu_since);
        harness_api_stop_timer(count);
        cpu_since = harness_process_now_us();
    }
}

void harness_events_rewind(void)
{
    if (needs_reset)
        reset();
    needs_reset = false;
}

double harness_events_run_frame(HarnessRun kind)
{
    harness_events_rewind();
    needs_reset = true;
    run = kind;
    run_number++;
    bool watched = harness_options.skip || (kind != HARNESS_PLAIN && harness_events_wanted());
    if (watched)
        count = 0;

    double started = cpu_since = harness_process_now_us();
    harness_watching = watched;
    harness_intervening |= watched;
    if (harness_stage == HARNESS_SETTING_UP)
        harness_stage = HARNESS_FIRST_FRAME;
    frame();
    harness_stage = HARNESS_REPEATING;
    harness_watching = false;
    harness_intervening = harness_stage_wrapper.before;
    double took = harness_process_now_us() - started;

    if (watched)
        harness_api_deliver();
    if (watched && harness_options.stop_at > count)
        harness_fail("--stop-at %d is out of range: the frame has %d events", harness_options.stop_at, count);
    if (harness_options.skip > count)
        harness_fail("--skip %d is out of range: the frame has %d events", harness_options.skip, count);
    return took;
}

void harness_events_visit(const HarnessVisit *chosen)
{
    visit = chosen;
    for (first_visited = 1; first_visited; first_visited = first_put_off) {
        first_put_off = 0;
        harness_events_run_frame(HARNESS_VISITED);
    }
}

unsigned harness_events_run_number(void)
{
    return run_number;
}
