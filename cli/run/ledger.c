#include "cli/run/ledger.h"

#include "cli/run/log.h"

#include <inttypes.h>

void ledger_init(Ledger *ledger, Control *control)
{
    *ledger = (Ledger){
        .control = control,
        .listed_written = g_hash_table_new(NULL, NULL),
        .listed_failed = g_hash_table_new(NULL, NULL),
        .suspects = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
}

void ledger_finish(Ledger *ledger)
{
    g_clear_pointer(&ledger->listed_written, g_hash_table_unref);
    g_clear_pointer(&ledger->listed_failed, g_hash_table_unref);
    g_clear_pointer(&ledger->suspects, g_hash_table_unref);
    g_clear_pointer(&ledger->busiest, g_free);
}

void ledger_add_result(Ledger *ledger, const Ticket *ticket, bool written)
{
    ledger->written += written;
    ledger->failed |= !written && (ticket->listed || ticket->triggered);
    if (ticket->listed)
        g_hash_table_add(written ? ledger->listed_written : ledger->listed_failed, GSIZE_TO_POINTER(ticket->listed));
}

void ledger_add_process(Ledger *ledger, const char *name, uint64_t frames)
{
    if (ledger->busiest && frames < ledger->most_frames)
        return;
    g_free(ledger->busiest);
    ledger->busiest = g_strdup(name);
    ledger->most_frames = frames;
}

bool ledger_has_requests(const Ledger *ledger)
{
    const Settings *settings = &ledger->control->settings;
    return settings->frame_count || settings->after || settings->slower_ns;
}

/* The first listed frame from `frame` on that has neither been written nor failed, or 0. */
static uint64_t next_untried(const Ledger *ledger, uint64_t frame)
{
    for (; (frame = control_next_listed(&ledger->control->settings, frame)); frame++)
        if (!g_hash_table_contains(ledger->listed_written, GSIZE_TO_POINTER(frame)) &&
            !g_hash_table_contains(ledger->listed_failed, GSIZE_TO_POINTER(frame)))
            break;
    return frame;
}

bool ledger_is_settled(const Ledger *ledger)
{
    const Settings *settings = &ledger->control->settings;
    bool only_listed = settings->frame_count && !settings->after && !settings->slower_ns;
    return ledger->satisfied || (only_listed && !next_untried(ledger, 1));
}

bool ledger_is_complete(const Ledger *ledger)
{
    return ledger_has_requests(ledger) && ledger_is_settled(ledger) && !ledger->failed;
}

static char *why_no_process(const Ledger *ledger, const char *output)
{
    const Control *control = ledger->control;
    if (control->name_left_out)
        return g_strdup_printf("no process named '%s' drew anything; --process could name '%.*s'",
                               control->settings.process, CONTROL_NAME, control->left_out_name);
    for (int api = 0; api < API_COUNT; api++)
        if (control->apis_left_out & (1U << api))
            return g_strdup_printf("the program used %s and never %s; leave out --api", model_apis[api]->name,
                                   model_apis[control->settings.api]->name);
    if (g_hash_table_size(ledger->suspects)) {
        g_autofree char **suspects = (char **)g_hash_table_get_keys_as_array(ledger->suspects, NULL);
        return g_strjoinv("\n  and ", suspects);
    }
    return g_strdup_printf("no process that the hook could enter used OpenGL or Vulkan.\n"
                           "  If the program runs in a container, share %s with it, writable and at the same path.\n"
                           "  If it clears its environment, or hands its work to a process that was running already,\n"
                           "  start frame2c nearer to the process that draws; 'frame2c doctor PROGRAM' checks one",
                           output);
}

/* Null if frames were there to be captured. */
static char *why_no_frames(const Ledger *ledger, const char *output)
{
    if (ledger->control->track_lost)
        return g_strdup("memory ran out while the hook kept track of the program; start it again with more");
    if (!ledger->busiest)
        return why_no_process(ledger, output);
    if (ledger->most_frames || ledger->written)
        return NULL;
    const char *remedy = ledger->control->settings.boundary == BOUNDARY_PRESENT
                             ? "if it shows nothing, say what ends a frame with --frame-end flush, submit or exit"
                             : "try another --frame-end: flush is OpenGL's, and submit is Vulkan's";
    return g_strdup_printf("%s ended before its first frame did; %s", ledger->busiest, remedy);
}

static bool explain_listed(const Ledger *ledger, const char *no_frames)
{
    uint64_t first = next_untried(ledger, 1);
    if (!first)
        return true;
    g_autofree char *which = g_strdup_printf(
        next_untried(ledger, first + 1) ? "frame %" PRIu64 " and later ones were" : "frame %" PRIu64 " was", first);
    if (no_frames)
        log_say("%s not captured: %s", which, no_frames);
    else if (first > ledger->most_frames)
        log_say("%s not captured: %s ended after only %" PRIu64 " frame%s; ask for an earlier one", which,
                ledger->busiest, ledger->most_frames, ledger->most_frames == 1 ? "" : "s");
    else if (ledger->folder_deleted)
        log_say("%s not captured: " CONTROL_DELETED, which);
    else
        log_say("%s not captured: the capture was put off until %s ended; ask for another", which, ledger->busiest);
    return false;
}

bool ledger_explain(const Ledger *ledger, const char *output)
{
    const Control *control = ledger->control;
    const Settings *settings = &control->settings;
    g_autofree char *no_frames = why_no_frames(ledger, output);
    if (control->crowded)
        log_say("more than %d processes drew at once, and the rest were left alone; pick one with --process",
                CONTROL_PROCESSES);

    if (!explain_listed(ledger, no_frames))
        return false;
    if (settings->after && !control->after_taken) {
        log_say("the frame of --after was not captured: %s",
                no_frames ? no_frames : "the program ended sooner; ask for an earlier time");
        return false;
    }
    if (ledger->trigger_unserved) {
        log_say("a frame that was asked for was not captured: %s",
                no_frames ? no_frames : "the program ended before it had drawn another whole frame");
        return false;
    }
    if (no_frames && !ledger->failed && !ledger->written)
        log_say("nothing was captured: %s", no_frames);
    else if (settings->slower_ns && !control->slower_taken)
        log_say("no frame took longer than %g ms", (double)settings->slower_ns / 1e6);
    return !ledger->failed;
}
