#include "cli/run/outcomes.h"

#include "cli/run/log.h"

#include <inttypes.h>

void outcomes_init(Outcomes *outcomes, Control *control)
{
    *outcomes = (Outcomes){
        .control = control,
        .listed_written = g_hash_table_new(NULL, NULL),
        .listed_failed = g_hash_table_new(NULL, NULL),
        .unhookable = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
}

void outcomes_finish(Outcomes *outcomes)
{
    g_clear_pointer(&outcomes->listed_written, g_hash_table_unref);
    g_clear_pointer(&outcomes->listed_failed, g_hash_table_unref);
    g_clear_pointer(&outcomes->unhookable, g_hash_table_unref);
    g_clear_pointer(&outcomes->busiest, g_free);
}

void outcomes_add_result(Outcomes *outcomes, const CaptureRequest *request, bool written)
{
    outcomes->written += written;
    outcomes->failed |= !written && (request->listed || request->triggered);
    if (request->listed)
        g_hash_table_add(written ? outcomes->listed_written : outcomes->listed_failed,
                         GSIZE_TO_POINTER(request->listed));
}

void outcomes_add_process(Outcomes *outcomes, const char *name, uint64_t frames)
{
    if (outcomes->busiest && frames < outcomes->most_frames)
        return;
    g_free(outcomes->busiest);
    outcomes->busiest = g_strdup(name);
    outcomes->most_frames = frames;
}

bool outcomes_has_requests(const Outcomes *outcomes)
{
    const CaptureSettings *settings = &outcomes->control->settings;
    return settings->frame_count || settings->after || settings->slower_ns;
}

/* The first listed frame from `frame` on that has neither been written nor failed, or 0. */
static uint64_t next_untried(const Outcomes *outcomes, uint64_t frame)
{
    for (; (frame = control_next_listed(&outcomes->control->settings, frame)); frame++)
        if (!g_hash_table_contains(outcomes->listed_written, GSIZE_TO_POINTER(frame)) &&
            !g_hash_table_contains(outcomes->listed_failed, GSIZE_TO_POINTER(frame)))
            break;
    return frame;
}

bool outcomes_is_settled(const Outcomes *outcomes)
{
    const CaptureSettings *settings = &outcomes->control->settings;
    bool only_listed = settings->frame_count && !settings->after && !settings->slower_ns;
    return outcomes->satisfied || (only_listed && !next_untried(outcomes, 1));
}

bool outcomes_is_complete(const Outcomes *outcomes)
{
    return outcomes_has_requests(outcomes) && outcomes_is_settled(outcomes) && !outcomes->failed;
}

static char *why_no_process(const Outcomes *outcomes, const char *output)
{
    const Control *control = outcomes->control;
    if (control->name_left_out)
        return g_strdup_printf("no process named '%s' drew anything; --process could name '%.*s'",
                               control->settings.process, CONTROL_NAME, control->left_out_name);
    for (int api = 0; api < API_COUNT; api++)
        if (control->apis_left_out & (1U << api))
            return g_strdup_printf("the program used %s and never %s; leave out --api", model_apis[api]->name,
                                   model_apis[control->settings.api]->name);
    if (g_hash_table_size(outcomes->unhookable)) {
        g_autofree char **unhookable = (char **)g_hash_table_get_keys_as_array(outcomes->unhookable, NULL);
        return g_strjoinv("\n  and ", unhookable);
    }
    return g_strdup_printf("no process that the hook could enter used OpenGL or Vulkan.\n"
                           "  If the program runs in a container, share %s with it, writable and at the same path.\n"
                           "  If it clears its environment, or hands its work to a process that was running already,\n"
                           "  start frame2c nearer to the process that draws; 'frame2c doctor PROGRAM' checks one",
                           output);
}

/* Null if frames were there to be captured. */
static char *why_no_frames(const Outcomes *outcomes, const char *output)
{
    if (outcomes->control->track_lost)
        return g_strdup("memory ran out while the hook kept track of the program; start it again with more");
    if (!outcomes->busiest)
        return why_no_process(outcomes, output);
    if (outcomes->most_frames || outcomes->written)
        return NULL;
    const char *remedy = outcomes->control->settings.boundary == BOUNDARY_PRESENT
                             ? "if it shows nothing, say what ends a frame with --frame-end flush, submit or exit"
                             : "try another --frame-end: flush is OpenGL's, and submit is Vulkan's";
    return g_strdup_printf("%s ended before its first frame did; %s", outcomes->busiest, remedy);
}

static bool explain_listed(const Outcomes *outcomes, const char *no_frames)
{
    uint64_t first = next_untried(outcomes, 1);
    if (!first)
        return true;
    g_autofree char *which = g_strdup_printf(
        next_untried(outcomes, first + 1) ? "frame %" PRIu64 " and later ones were" : "frame %" PRIu64 " was", first);
    if (no_frames)
        log_say("%s not captured: %s", which, no_frames);
    else if (first > outcomes->most_frames)
        log_say("%s not captured: %s ended after only %" PRIu64 " frame%s; ask for an earlier one", which,
                outcomes->busiest, outcomes->most_frames, outcomes->most_frames == 1 ? "" : "s");
    else if (outcomes->folder_deleted)
        log_say("%s not captured: " CONTROL_DELETED, which);
    else
        log_say("%s not captured: the capture was put off until %s ended; ask for another", which, outcomes->busiest);
    return false;
}

bool outcomes_explain(const Outcomes *outcomes, const char *output)
{
    const Control *control = outcomes->control;
    const CaptureSettings *settings = &control->settings;
    g_autofree char *no_frames = why_no_frames(outcomes, output);
    if (control->out_of_slots)
        log_say("more than %d processes drew at once, and the rest were left alone; pick one with --process",
                CONTROL_PROCESSES);

    if (!explain_listed(outcomes, no_frames))
        return false;
    if (settings->after && !control->after_taken) {
        log_say("the frame of --after was not captured: %s",
                no_frames ? no_frames : "the program ended sooner; ask for an earlier time");
        return false;
    }
    if (outcomes->trigger_unserved) {
        log_say("a frame that was asked for was not captured: %s",
                no_frames ? no_frames : "the program ended before it had drawn another whole frame");
        return false;
    }
    if (no_frames && !outcomes->failed && !outcomes->written)
        log_say("nothing was captured: %s", no_frames);
    else if (settings->slower_ns && !control->slower_taken)
        log_say("no frame took longer than %g ms", (double)settings->slower_ns / 1e6);
    return !outcomes->failed;
}
