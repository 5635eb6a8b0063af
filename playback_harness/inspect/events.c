#include "inspect/events.h"

#include "core/options.h"
#include "core/stage.h"
#include "inspect/api.h"
#include "inspect/costs.h"
#include "os/base.h"
#include "os/process.h"

#include <stdio.h>
#include <string.h>

bool harness_watching;

static HarnessRun run;
static bool needs_reset;
static HarnessEvent *events;
static int count, room;
static bool opened;   /* the next event has begun, by harness_events_open() */
static bool underway; /* an event's call is being made */
static double cpu_since;

/* Where a back end has no room for every look, they are spread over several runs of the frame. */
static int first_looked_at, first_put_off;

bool harness_events_wanted(void)
{
    const HarnessOptions *o = &harness_options;
    return o->stop_at || o->skip || o->dump || o->profile || o->changes || o->pixel || o->print_events ||
           o->print_checksums || o->print_state;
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

static bool wants_whole_target(int event)
{
    const HarnessOptions *o = &harness_options;
    return o->changes || (o->stop_at ? event == o->stop_at : o->print_checksums);
}

static bool is_looked_at(int event)
{
    return run == HARNESS_INSPECTED && event >= first_looked_at && !first_put_off &&
           (harness_options.pixel || wants_whole_target(event));
}

static void look(int event, bool before)
{
    const HarnessOptions *o = &harness_options;
    bool whole = !before && wants_whole_target(event);
    if (is_looked_at(event) && (whole || o->pixel))
        harness_api_look(&(HarnessLook){.event = event, .before = before, .one_pixel = !whole, .x = o->x, .y = o->y});
}

static void start(int event)
{
    look(event, true);
    if (run == HARNESS_TIMED) {
        double paused = harness_process_now_us();
        harness_api_start_timer(event);
        cpu_since += harness_process_now_us() - paused;
    }
}

static void inspect(int event)
{
    look(event, false);
    if (event < first_looked_at || first_put_off)
        return;
    if (harness_options.print_state) {
        harness_history_describe(count);
        harness_api_describe();
    }
    if (harness_options.dump && event == harness_options.stop_at)
        harness_api_dump();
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

    if (is_made(count) && is_looked_at(count) && !harness_api_can_look())
        first_put_off = count;
    underway = is_made(count);
    if (underway && !opened)
        start(count);
    opened = false;
    if (!underway && run == HARNESS_INSPECTED && count == harness_options.stop_at)
        inspect(count);
    return underway;
}

bool harness_event_begin(const char *call, const char *file, int line, void *stream)
{
    bool made = !harness_watching || begin_watched(call, file, line, stream);
    if (harness_stage_wrapper.before)
        harness_stage_wrapper.before(call);
    if (harness_stage_wrapper.after && !made)
        harness_stage_wrapper.after();
    return made;
}

void harness_event_end(void)
{
    if (harness_stage_wrapper.after)
        harness_stage_wrapper.after();
    if (!underway)
        return;
    underway = false;
    if (run == HARNESS_INSPECTED)
        inspect(count);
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

void harness_events_inspect(void)
{
    for (first_looked_at = 1; first_looked_at; first_looked_at = first_put_off) {
        first_put_off = 0;
        harness_events_run_frame(HARNESS_INSPECTED);
    }
    if (harness_options.print_events)
        for (int i = 0; i < count; i++)
            printf("event\t%d\t%s\t%s\t%d\n", i + 1, events[i].call, events[i].file, events[i].line);
}
