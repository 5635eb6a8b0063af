#include "analysis/inspect/profile.h"
#include "analysis/inspect/profile_output.h"
#include "analysis/util/json.h"
#include "cli/replaying.h"
#include "cli/subcommand.h"
#include "common/util/files.h"

#include <string.h>

enum { MOST_RUNS = 1000 };

static gboolean json;
static char *trace, *against, *sort, *group, *filter;
static int runs = PROFILE_DEFAULT_RUNS, top = 20;

static const GOptionEntry options[] = {
    {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print one JSON object, with every event", NULL},
    {"trace", 0, 0, G_OPTION_ARG_FILENAME, &trace, "Write a trace that Perfetto opens", "FILE"},
    {"against", 0, 0, G_OPTION_ARG_FILENAME, &against, "Compare with this project, in interleaved runs", "PROJECT"},
    {"sort", 0, 0, G_OPTION_ARG_FILENAME, &sort, "The order (default gpu; event for --json)", "gpu|cpu|event|change"},
    {"group", 0, 0, G_OPTION_ARG_FILENAME, &group, "What to add events up by (default pass)", "pass|target"},
    {"filter", 0, 0, G_OPTION_ARG_FILENAME, &filter, "List only events whose call holds this; * matches anything",
     "CALL"},
    {"top", 0, 0, G_OPTION_ARG_INT, &top, "List this many rows (default 20; 0 for all)", "N"},
    {"runs", 0, 0, G_OPTION_ARG_INT, &runs, "Take the median of this many frames (default 9)", "N"},
    REPLAYING_OPTIONS,
    {0},
};

/* Null for the frame's own order. */
static const char *sort_key(void)
{
    const char *word = sort ? sort : json ? "event" : against ? "change" : "gpu";
    return !strcmp(word, "gpu")      ? "gpu_us"
           : !strcmp(word, "cpu")    ? "cpu_us"
           : !strcmp(word, "change") ? "gpu_change_us"
                                     : NULL;
}

static bool check_options(GError **error)
{
    if (sort && !sort_key() && strcmp(sort, "event") != 0)
        return error_set(error, "--sort takes gpu, cpu, event or change.");
    if (sort && !strcmp(sort, "change") && !against)
        return error_set(error, "--sort change needs a project to compare with. Name one with --against.");
    if (group && strcmp(group, "pass") != 0 && strcmp(group, "target") != 0)
        return error_set(error, "--group takes pass or target.");
    if (runs < 1 || runs > MOST_RUNS)
        return error_set(error, "--runs takes a number from 1 to %d.", MOST_RUNS);
    if (top < 0)
        return error_set(error, "--top takes a number from 0.");
    return !trace || files_can_replace(trace, error);
}

static bool measure(Profile profiles[2], FrameOutline outlines[2], const char *path, GError **error)
{
    if (!outline_open(&outlines[0], path, &replaying_options, error))
        return false;
    if (!against)
        return profile_measure(&profiles[0], &outlines[0], (unsigned)runs, 0, error);
    return outline_open(&outlines[1], against, &replaying_options, error) &&
           profile_measure_both(profiles, outlines, (unsigned)runs, error);
}

static bool write_trace(const cJSON *description, GError **error)
{
    cJSON *events = profile_trace(description);
    char *text = cJSON_PrintUnformatted(events);
    bool written = files_replace(trace, text, strlen(text), error);
    cJSON_free(text);
    cJSON_Delete(events);
    return written;
}

static void arrange(cJSON *description)
{
    cJSON *events = json_item(description, "events");
    g_autofree char *pattern = g_strdup_printf("*%s*", filter ? filter : "");
    for (cJSON *event = events->child, *next; event; event = next) {
        next = event->next;
        if (!g_pattern_match_simple(pattern, json_string(event, "call")))
            cJSON_Delete(cJSON_DetachItemViaPointer(events, event));
    }
    if (!sort_key())
        return;
    profile_sort(events, sort_key());
    profile_sort(json_item(description, "passes"), sort_key());
    profile_sort(json_item(description, "targets"), sort_key());
}

static void print_table(GString *out, const cJSON *description)
{
    profile_print(out, description, g_strcmp0(group, "target") ? "passes" : "targets", top ? (unsigned)top : G_MAXUINT);
}

static int run(char **operands, GError **error)
{
    FrameOutline outlines[2] = {0};
    Profile profiles[2] = {0};
    if (check_options(error) && measure(profiles, outlines, operands[0], error)) {
        cJSON *description = profile_describe(&profiles[0], against ? &profiles[1] : NULL);
        if (trace)
            write_trace(description, error);
        arrange(description);
        replaying_print(description, json ? NULL : print_table);
    }
    for (int side = 0; side < 2; side++) {
        profile_finish(&profiles[side]);
        outline_finish(&outlines[side]);
    }
    return 0;
}

const Subcommand profile_subcommand = {
    .name = "profile",
    .usage = "PROJECT",
    .summary = "Time a frame's events and passes, or compare two projects",
    .description = "Builds the project, warms it up, and times each draw, dispatch, clear and copy\n"
                   "over several frames, with the reset outside the timing. Each time is a median,\n"
                   "with half the range of the middle half of the runs. Building a project runs\n"
                   "its code.\n\n"
                   "Exits 0, or 2 on trouble.",
    .example = "frame2c profile frames/game-120 --group target\n"
               "frame2c profile edited --against frames/game-120",
    .options = options,
    .operands = OPERANDS_PROJECTS,
    .least = 1,
    .most = 1,
    .run = run,
};
