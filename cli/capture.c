#include "cli/run/key.h"
#include "cli/run/run.h"
#include "cli/subcommand.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_COUNT = 100000 };
#define MOST_FRAME UINT64_C(1000000000000)
#define MOST_NS 1e18

static struct {
    char *output, *key, *after, *slower_than, *count, *frame_end, *process, *api, *timeline;
    char **frames;
    gboolean exit, pause, no_hud, all_extensions;
} given;

static const GOptionEntry options[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &given.output, "Where projects go (default ./frames)", "DIR"},
    {"key", 0, 0, G_OPTION_ARG_FILENAME, &given.key, "The key that captures (default F12), as in Ctrl+F9", "KEY"},
    {"frame", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.frames, "Capture these frames, counted from 1", "N[,N...]"},
    {"after", 0, 0, G_OPTION_ARG_FILENAME, &given.after, "Capture a frame this long after the start", "SECONDS"},
    {"slower-than", 0, 0, G_OPTION_ARG_FILENAME, &given.slower_than,
     "Capture the next frame once one has taken longer than this", "MS"},
    {"count", 0, 0, G_OPTION_ARG_FILENAME, &given.count, "Take N frames in a row each time, a project each", "N"},
    {"frame-end", 0, 0, G_OPTION_ARG_FILENAME, &given.frame_end, "What ends a frame, for programs that show nothing",
     "present|flush|submit|exit"},
    {"process", 0, 0, G_OPTION_ARG_FILENAME, &given.process, "Only this process, of those that a launcher starts",
     "NAME"},
    {"api", 0, 0, G_OPTION_ARG_FILENAME, &given.api, "Which to take where one runs on the other (default: the upper)",
     "gl|vulkan"},
    {"all-extensions", 0, 0, G_OPTION_ARG_NONE, &given.all_extensions,
     "Offer the program all that the driver has, replayable or not", NULL},
    {"exit", 0, 0, G_OPTION_ARG_NONE, &given.exit, "End the program once the requested frames are written", NULL},
    {"pause", 0, 0, G_OPTION_ARG_NONE, &given.pause, "Hold the program on the captured frame until the key", NULL},
    {"timeline", 0, 0, G_OPTION_ARG_FILENAME, &given.timeline, "Write every frame's times, for Perfetto", "FILE"},
    {"no-hud", 0, 0, G_OPTION_ARG_NONE, &given.no_hud, "Draw nothing over the program's window", NULL},
    {0},
};

static int compare_frames(const void *first, const void *second)
{
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

static bool parse_frames(CaptureSettings *settings, GError **error)
{
    if (!given.frames)
        return true;
    g_autofree char *list = g_strjoinv(",", given.frames);
    g_auto(GStrv) words = g_strsplit(list[0] ? list : " ", ",", 0);
    if (g_strv_length(words) > CONTROL_FRAMES)
        return error_set(error, "--frame takes at most %d numbers; for runs of frames, use --count", CONTROL_FRAMES);
    for (char **word = words; *word; word++) {
        guint64 frame = 0;
        if (!g_ascii_string_to_unsigned(g_strstrip(*word), 10, 1, MOST_FRAME, &frame, NULL))
            return error_set(error, "--frame: '%s' is not a frame's number; they count from 1, as in --frame 10,20",
                             *word);
        settings->frames[settings->frame_count++] = frame;
    }
    qsort(settings->frames, settings->frame_count, sizeof *settings->frames, compare_frames);
    return true;
}

/* The result is at least 1, since 0 stands for an option that was not given. */
static bool parse_time(const char *option, const char *text, const char *unit, double unit_ns, uint64_t *time,
                       GError **error)
{
    if (!text)
        return true;
    char *end = NULL;
    double nanoseconds = g_ascii_strtod(text, &end) * unit_ns;
    if (end == text || *end || !(nanoseconds >= 0 && nanoseconds <= MOST_NS))
        return error_set(error, "%s: '%s' is not a time; give a number of %s, as in %s 2.5", option, text, unit,
                         option);
    *time = MAX((uint64_t)nanoseconds, 1);
    return true;
}

static bool parse_count(CaptureSettings *settings, GError **error)
{
    guint64 count = 1;
    if (given.count && !g_ascii_string_to_unsigned(given.count, 10, 1, MOST_COUNT, &count, NULL))
        return error_set(error, "--count: '%s' is not a count; give a number from 1 to %d", given.count, MOST_COUNT);
    settings->count = (uint32_t)count;
    return true;
}

/* After the triggers, which it checks. */
static bool parse_frame_end(CaptureSettings *settings, GError **error)
{
    static const char *const names[] = {[BOUNDARY_PRESENT] = "present",
                                        [BOUNDARY_FLUSH] = "flush",
                                        [BOUNDARY_SUBMIT] = "submit",
                                        [BOUNDARY_EXIT] = "exit"};
    while (given.frame_end && strcmp(given.frame_end, names[settings->boundary]) != 0)
        if (++settings->boundary == G_N_ELEMENTS(names))
            return error_set(error, "--frame-end: '%s' is unknown; use present, flush, submit or exit",
                             given.frame_end);
    if (settings->boundary != BOUNDARY_EXIT)
        return true;

    if (control_next_listed(settings, 2) || settings->count > 1 || settings->after || settings->slower_ns)
        return error_set(error, "with --frame-end exit the whole run is one frame; leave out --frame, --count, --after "
                                "and --slower-than");
    settings->frames[0] = settings->frame_count = 1;
    return true;
}

static bool parse_filters(CaptureSettings *settings, GError **error)
{
    const Api *api = given.api ? model_api(given.api) : NULL;
    if (given.api && !api)
        return error_set(error, "--api: '%s' is unknown; use gl or vulkan", given.api);
    settings->api = api ? api->id : API_COUNT;

    if (!given.process)
        return true;
    g_autofree char *name = g_path_get_basename(given.process);
    if (!given.process[0] || g_strlcpy(settings->process, name, sizeof settings->process) >= sizeof settings->process)
        return error_set(error, "--process needs a program's name, of 1 to %d bytes", CONTROL_NAME - 1);
    return true;
}

static int run(char **operands, GError **error)
{
    RunOptions run = {
        .settings = {.exit = given.exit,
                     .pause = given.pause,
                     .hud = !given.no_hud,
                     .timeline = given.timeline,
                     .all_extensions = given.all_extensions},
        .output = given.output ? given.output : "frames",
        .timeline = given.timeline,
        .command = operands,
    };
    CaptureSettings *settings = &run.settings;
    if (!run.output[0])
        return error_set(error, "--output is empty; name a folder");
    bool valid = key_parse(given.key ? given.key : "F12", &settings->key, error) && parse_frames(settings, error) &&
                 parse_time("--after", given.after, "seconds", 1e9, &settings->after, error) &&
                 parse_time("--slower-than", given.slower_than, "milliseconds", 1e6, &settings->slower_ns, error) &&
                 parse_count(settings, error) && parse_frame_end(settings, error) && parse_filters(settings, error);
    return valid ? run_capture(&run, error) : EXIT_NOT_CAPTURED;
}

const Subcommand capture_subcommand = {
    .name = "capture",
    .usage = "-- PROGRAM [ARG...]",
    .summary = "CaptureRun a program, and write frames of it as C projects",
    .description = "Press the key in the program's window to capture its next frame. The program\n"
                   "runs on, and can be captured again. Each project appears as DIR/PROGRAM-FRAME,\n"
                   "and nothing is overwritten. Messages go to DIR/frame2c.log too.\n"
                   "\n"
                   "The exit status is the program's. Where that would be 0, it is 125 if a\n"
                   "requested frame was not written. It is 125 too for bad options, 126 if the\n"
                   "program cannot be run, and 127 if it is not found.",
    .example = "frame2c capture -- glxgears\n"
               "frame2c capture --frame 100,101 --exit -o gears -- glxgears -geometry 600x600",
    .options = options,
    .operands = OPERANDS_COMMAND,
    .least = 1,
    .most = G_MAXUINT,
    .trouble = EXIT_NOT_CAPTURED,
    .run = run,
};
