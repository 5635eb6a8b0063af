#include "analysis/reduce/trial.h"

#include "analysis/events/pixel.h"
#include "analysis/reduce/copy.h"
#include "analysis/util/json.h"
#include "analysis/util/picture.h"
#include "common/project/format.h"
#include "common/util/files.h"
#include "common/util/folder.h"
#include "common/util/shortage.h"
#include "common/util/text.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

enum { FIRST_RUNS = 3, LEAST_LIMIT_S = 20, LIMIT_FACTOR = 10, TRIAL_LEVEL = 1 };

uint32_t trial_events_left(const Trial *trial, const bool *gone, uint32_t events)
{
    uint32_t left = 0;
    for (uint32_t i = 0; i < events; i++)
        left += trial->event_units[i] == UINT32_MAX || !gone[trial->event_units[i]];
    return left;
}

/* Each of these gives what the replay shows of the goal, as text to compare; null if it could not be run. */

static char *observe_pixel(const Trial *trial, Replay *replay, const char *loops, GError **error)
{
    g_autofree char *path = replay_file(replay, "trial.png");
    unlink(path);
    Picture picture = {0};
    if (!replay_run(replay, (const char *[]){loops, "--screenshot", path, NULL}, error))
        return NULL;
    picture_load(&picture, path, NULL);
    const uint8_t *rgb = picture_pixel(&picture, trial->goal->x, trial->goal->y);
    char *seen = rgb ? g_strdup_printf("%u %u %u", rgb[0], rgb[1], rgb[2]) : g_strdup("");
    picture_finish(&picture);
    return seen;
}

static char *checksum_of(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL), *bytes = NULL;
    gsize size = 0;
    files_read(path, &bytes, &size, NULL);
    return g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)bytes, size);
}

static char *dump(Replay *replay, const char *name, const char *stop, const char *other, GError **error)
{
    g_autofree char *folder = replay_file(replay, name);
    folder_remove(folder);
    return replay_run(replay, (const char *[]){stop, other, "--dump", folder, NULL}, error) ? g_steal_pointer(&folder)
                                                                                            : NULL;
}

static char *observe_event(const Trial *trial, Replay *replay, uint32_t event, const char *loops, GError **error)
{
    g_autofree char *stop = g_strdup_printf("--stop-at=%u", event);
    if (trial->outputs) {
        g_autofree char *folder = dump(replay, "dump", stop, loops, error);
        GString *seen = g_string_new("");
        for (guint i = 0; folder && i < trial->outputs->len; i++) {
            g_autofree char *checksum = checksum_of(folder, trial->outputs->pdata[i]);
            g_string_append(seen, checksum);
        }
        return g_string_free(seen, !folder);
    }
    if (!replay_run(replay, (const char *[]){stop, loops, "--print=checksums", NULL}, error))
        return NULL;
    g_autoptr(GPtrArray) records = replay_records(replay, "checksum", 6);
    return records->len ? g_strjoinv(" ", (char **)records->pdata[0] + 3) : g_strdup("");
}

static char *observe_test(const Trial *trial, Replay *replay, GError **error)
{
    g_autofree char *link = g_build_filename(trial->candidate, "build", NULL), *build = replay_file(replay, "build");
    folder_remove(link);
    if (symlink(build, link) != 0) {
        error_set(error, "cannot make a link in the temporary folder. Set TMPDIR to one that allows links.");
        return NULL;
    }
    g_autofree char *log = replay_file(&trial->outline->replay, "test.log");
    g_autofree char *project = g_strconcat("FRAME2C_PROJECT=", trial->candidate, NULL);
    g_autofree char *program = g_strconcat("FRAME2C_REPLAY=", replay->program, NULL);
    Process test = {.argv = (const char *[]){"/bin/sh", "-c", trial->command, NULL},
                    .folder = trial->candidate,
                    .environment = (const char *[]){project, program, NULL},
                    .out = log,
                    .limit_s = replay->options.limit_s ? replay->options.limit_s : REPLAY_DEFAULT_LIMIT_S};
    if (!process_run(&test, error))
        return NULL;
    if (!shortage_check_room(trial->outline->replay.folder, error))
        return NULL;
    replay->last.took_s = test.took_s;
    return process_describe_end(&test);
}

static char *observe(const Trial *trial, Replay *replay, const bool *gone, unsigned frames, GError **error)
{
    g_autofree char *loops = g_strdup_printf("--loop=%u", frames);
    if (trial->goal->test)
        return observe_test(trial, replay, error);
    if (trial->goal->event)
        return observe_event(trial, replay, trial_events_left(trial, gone, trial->goal->event), loops, error);
    return observe_pixel(trial, replay, loops, error);
}

static bool judge(const Trial *trial, Replay *replay, const Choice *choices, bool *passed, GError **error)
{
    g_autofree bool *gone = units_sweep(trial->units, choices);
    *passed = true;
    for (unsigned frames = 1; *passed && frames <= 1U + trial->loops; frames++) {
        g_autoptr(GError) cause = NULL;
        g_autofree char *seen = observe(trial, replay, gone, frames, &cause);
        /* A run that had no room says nothing of the candidate. */
        if (shortage_is(cause)) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return false;
        }
        *passed = !g_strcmp0(seen, trial->expected);
    }
    return !process_interrupted() || error_set(error, "interrupted");
}

bool trial_apply(Trial *trial, const Choice *choices, GError **error)
{
    const Project *project = &trial->outline->project;
    for (guint i = 0; i < project->assets->len; i++) {
        size_t first = choice_of_piece(trial->units, i, 0);
        if (memcmp(choices + first, trial->applied + first, BLOB_PIECES) != 0 &&
            !copy_blob(project, project->assets->pdata[i], choices + first, TRIAL_LEVEL, trial->project, error))
            return false;
    }
    memcpy(trial->applied, choices, choice_count(trial->units));
    g_autofree bool *gone = units_sweep(trial->units, choices);
    if (trial->goal->test) {
        g_autoptr(GHashTable) texts = edit_cut(trial->texts, trial->units, gone);
        if (!copy_write_sources(trial->candidate, texts, error))
            return false;
    }
    return copy_write(trial->outline->replay.folder, "switches", gone, trial->units->list->len, error);
}

bool trial_run(Trial *trial, const Choice *choices, bool *passed, GError **error)
{
    trial->count++;
    return trial_apply(trial, choices, error) && judge(trial, &trial->outline->replay, choices, passed, error);
}

bool trial_confirm(Trial *trial, const Choice *choices, Replay *built, bool *passed, GError **error)
{
    return trial_apply(trial, choices, error) && judge(trial, built, choices, passed, error);
}

static bool build_copy(Trial *trial, GError **error)
{
    FrameOutline *outline = trial->outline;
    if (!replay_init(&outline->replay, &outline->project, &outline->options, error))
        return false;
    trial->project = replay_file(&outline->replay, "project");
    g_autofree char *switches = replay_file(&outline->replay, "switches");
    g_autoptr(GHashTable) switched = edit_add_switches(trial->texts, trial->units, switches);
    for (const char *const *item = (const char *[]){"meson.build", "harness", "shaders", "blobs", FORMAT_MANIFEST,
                                                    FORMAT_BLOB_SIZES, FORMAT_CHECKSUMS, NULL};
         *item; item++)
        if (!copy_item(&outline->project, *item, trial->project, error))
            return false;
    return copy_write_sources(trial->project, switched, error) &&
           replay_build_folder(&outline->replay, trial->project, error);
}

/* The folder that --test runs in is a project like any other, with the candidate's plain source, and with a build that
 * is already done. */
static bool make_candidate(Trial *trial, GError **error)
{
    trial->candidate = replay_file(&trial->outline->replay, "candidate");
    for (const char *const *item = (const char *[]){"meson.build", "harness", "shaders", FORMAT_MANIFEST,
                                                    FORMAT_REFERENCE, FORMAT_BLOB_SIZES, FORMAT_CHECKSUMS, NULL};
         *item; item++)
        if (!copy_item(&trial->outline->project, *item, trial->candidate, error))
            return false;
    if (!replay_upgrade_copy(&trial->outline->replay, trial->candidate, error))
        return false;
    g_autofree char *blobs = g_build_filename(trial->candidate, "blobs", NULL);
    return symlink("../project/blobs", blobs) == 0 ||
           error_set(error, "cannot make a link in the temporary folder. Set TMPDIR to one that allows links.");
}

/* The test runs elsewhere, but a script that it begins with was named from here. */
static char *with_absolute_script(const char *command)
{
    command += strspn(command, " \t");
    g_autofree char *first = g_strndup(command, strcspn(command, " \t\n;&|<>"));
    if (!strchr(first, '/') || g_path_is_absolute(first) || g_str_has_suffix(first, "build/replay") ||
        !g_file_test(first, G_FILE_TEST_IS_REGULAR))
        return g_strdup(command);
    g_autofree char *path = g_canonicalize_filename(first, NULL), *quoted = g_shell_quote(path);
    return g_strconcat(quoted, command + strlen(first), NULL);
}

static void map_events(Trial *trial)
{
    const FrameOutline *outline = trial->outline;
    const Statement *first = source_statement(&outline->source, PART_FRAME, 0);
    trial->event_units = g_renew(uint32_t, trial->event_units, outline->events->len + 1);
    for (guint i = 0; i < outline->events->len; i++) {
        const Statement *statement = outline_event(outline, i + 1)->statement;
        trial->event_units[i] = statement ? trial->units->of[PART_FRAME][statement - first] : UINT32_MAX;
    }
}

/* The event that last changed the pixel stays, though what it covers might happen to have the same colour. */
static bool aim_at_pixel(Trial *trial, GError **error)
{
    PixelHistory history;
    bool followed = pixel_follow(&history, trial->outline, trial->goal->x, trial->goal->y, NULL, error);
    map_events(trial);
    const cJSON *change;
    cJSON_ArrayForEach(change, history.events) trial->pinned =
        (int)trial->event_units[(uint32_t)json_number(change, "event") - 1];
    pixel_finish(&history);
    return followed;
}

/* The output of an event that writes no image is what differs when it is left out. */
static bool find_outputs(Trial *trial, const char *stop, GError **error)
{
    Replay *replay = &trial->outline->replay;
    g_autofree char *skip = g_strdup_printf("--skip=%u", trial->goal->event);
    g_autofree char *with = dump(replay, "with", stop, "--loop=1", error);
    g_autofree char *without = with ? dump(replay, "without", stop, skip, error) : NULL;
    if (!without)
        return false;
    trial->outputs = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) files = folder_list(with, "");
    for (guint i = 0; i < files->len; i++) {
        g_autofree char *a = checksum_of(with, files->pdata[i]), *b = checksum_of(without, files->pdata[i]);
        /* Such an event writes no window, and one that is yet to be cleared holds anything. */
        bool is_window = g_str_has_prefix(files->pdata[i], "window") || g_str_has_prefix(files->pdata[i], "picture");
        if (!is_window && strcmp(a, b) != 0)
            g_ptr_array_add(trial->outputs, g_strdup(files->pdata[i]));
    }
    return trial->outputs->len || error_set(error,
                                            "event %u changes no image or buffer, so it has no output to keep. "
                                            "Choose another, or use --test.",
                                            trial->goal->event);
}

static bool aim_at_event(Trial *trial, GError **error)
{
    FrameOutline *outline = trial->outline;
    uint32_t event = trial->goal->event;
    if (!outline->exact && !outline_run(outline, (const char *[]){NULL}, error))
        return false;
    if (!outline_check_event(outline, event, error))
        return false;
    map_events(trial);
    trial->pinned = (int)trial->event_units[event - 1];
    g_autofree char *stop = g_strdup_printf("--stop-at=%u", event);
    g_autofree char *seen = observe_event(trial, &outline->replay, event, "--loop=1", error);
    return seen && (*seen || find_outputs(trial, stop, error));
}

static bool refuse_test(const Trial *trial, const char *seen, GError **error)
{
    g_autofree char *log = replay_file(&trial->outline->replay, "test.log"), *said = replay_quote(log, NULL);
    return error_set(
        error,
        "the test fails on the original project: it %s.%s\nIt must exit 0 while the fault is there. It runs "
        "in a copy of the project, where build/replay is built.",
        seen, said);
}

static bool observe_original(Trial *trial, GError **error)
{
    Replay *replay = &trial->outline->replay;
    g_autofree bool *gone = g_new0(bool, trial->units->list->len + 1);
    double longest_s = 0;
    for (int run = 0; run < FIRST_RUNS; run++) {
        outline_progress(trial->outline, "trying the original", (size_t)run, FIRST_RUNS);
        g_autofree char *seen = observe(trial, replay, gone, 1, error);
        if (!seen)
            return false;
        longest_s = fmax(longest_s, replay->last.took_s);
        if (run == 0 && trial->goal->test && strcmp(seen, "exited with status 0") != 0)
            return refuse_test(trial, seen, error);
        if (run == 0)
            trial->expected = g_steal_pointer(&seen);
        else if (strcmp(seen, trial->expected) != 0)
            return error_set(error,
                             "%s is flaky: it gave another result on run %d of the original project. Use a "
                             "--test that repeats its check until the result is sure.",
                             trial->goal->test ? "the test" : "the replay", run + 1);
    }
    g_autofree char *again = trial->goal->test ? NULL : observe(trial, replay, gone, 2, NULL);
    trial->loops = !g_strcmp0(again, trial->expected);
    if (!replay->options.limit_s)
        replay->options.limit_s = (int)fmax(LEAST_LIMIT_S, LIMIT_FACTOR * longest_s);
    return true;
}

bool trial_init(Trial *trial, FrameOutline *outline, const ReduceGoal *goal, const Units *units, Texts *texts,
                GError **error)
{
    *trial = (Trial){.outline = outline, .goal = goal, .units = units, .texts = texts, .pinned = -1};
    trial->applied = g_new0(Choice, choice_count(units));
    trial->command = goal->test ? with_absolute_script(goal->test) : NULL;
    map_events(trial);
    if (!build_copy(trial, error))
        return false;
    g_autofree Choice *none = g_new0(Choice, choice_count(units));
    bool aimed = goal->test    ? make_candidate(trial, error)
                 : goal->event ? aim_at_event(trial, error)
                               : aim_at_pixel(trial, error);
    return aimed && trial_apply(trial, none, error) && observe_original(trial, error);
}

void trial_finish(Trial *trial)
{
    g_free(trial->project);
    g_free(trial->candidate);
    g_free(trial->command);
    g_free(trial->applied);
    g_free(trial->expected);
    g_free(trial->event_units);
    g_clear_pointer(&trial->outputs, g_ptr_array_unref);
    *trial = (Trial){0};
}
