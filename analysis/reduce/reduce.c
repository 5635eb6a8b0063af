#include "analysis/reduce/reduce.h"

#include "analysis/events/pixel.h"
#include "analysis/reduce/copy.h"
#include "analysis/reduce/describe.h"
#include "analysis/reduce/stages.h"
#include "common/project/format.h"
#include "common/util/folder.h"
#include "common/util/temporary.h"
#include "common/util/text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool refuse_output(const char *output, const char *cause, GError **error)
{
    g_autofree char *shown = text_printable(output);
    return error_set(error, "cannot write the reduced project to %s: %s. Name another folder with -o.", shown, cause);
}

static bool is_empty_folder(const char *path)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    return folder && !g_dir_read_name(folder);
}

bool reduce_check_output(const char *original, const char *output, GError **error)
{
    g_autofree char *whole = g_canonicalize_filename(output, NULL), *parent = g_path_get_dirname(whole);
    if (g_file_test(whole, G_FILE_TEST_IS_SYMLINK) ||
        (g_file_test(whole, G_FILE_TEST_EXISTS) && !is_empty_folder(whole)))
        return refuse_output(output, "it exists, and nothing is overwritten", error);
    g_autofree char *real_parent = realpath(parent, NULL);
    if (!real_parent || access(real_parent, W_OK | X_OK) != 0)
        return refuse_output(output, g_strerror(errno), error);
    g_autofree char *real_original = realpath(original, NULL);
    size_t length = real_original ? strlen(real_original) : 0;
    if (length && !strncmp(real_parent, real_original, length) && strchr("/", real_parent[length]))
        return refuse_output(output, "it is within the original, which is never changed", error);
    return true;
}

static ReduceSize measure(const Trial *trial, const Choice *choices, const char *folder)
{
    const Units *units = trial->units;
    g_autofree bool *gone = units_sweep(units, choices);
    g_autoptr(GHashTable) objects = g_hash_table_new(NULL, NULL);
    ReduceSize size = {.events = trial_events_left(trial, gone, trial->outline->events->len),
                       .bytes = copy_size(folder)};
    for (guint i = 0; i < units->list->len; i++) {
        const Unit *unit = units_at(units, i);
        size.calls += !gone[i] && unit->statement->call;
        for (guint j = 0; !gone[i] && j < unit->names->len; j++)
            g_hash_table_add(objects, (Object *)source_variable(unit->names->pdata[j]));
    }
    size.objects = g_hash_table_size(objects);
    return size;
}

/* A test's command stays out of the project: it may hold the user's paths. */
static char *describe_goal(const ReduceGoal *goal)
{
    return goal->test    ? g_strdup("a test true")
           : goal->event ? g_strdup_printf("the output of event %u", goal->event)
                         : g_strdup_printf("the value of pixel %u,%u", goal->x, goal->y);
}

/* The trials ran with switches; this is the C that the user gets. */
static void confirm(ReduceResult *result, Trial *trial, const Choice *choices, const char *folder)
{
    Replay built;
    g_autoptr(GError) error = NULL;
    bool passed = false;
    if (replay_init(&built, &trial->outline->project, &trial->outline->replay.options, &error) &&
        replay_build_folder(&built, folder, &error))
        trial_confirm(trial, choices, &built, &passed, &error);
    result->interrupted = process_interrupted();
    if (!passed && !result->interrupted)
        result->caveat =
            g_strdup(error ? error->message
                           : "built on its own, it no longer meets the goal. The goal may be flaky, or rest "
                             "on memory that nothing writes.");
    replay_finish(&built);
}

static bool write_result(ReduceResult *result, Trial *trial, const Choice *choices, const char *folder, GError **error)
{
    const Project *project = &trial->outline->project;
    outline_progress(trial->outline, "writing", 0, 0);
    if (!copy_reduced(trial->units, trial->texts, choices, folder, result->assets, error) ||
        !replay_upgrade_copy(&trial->outline->replay, folder, error) ||
        !copy_item(project, FORMAT_MANIFEST, folder, error))
        return false;
    result->after = measure(trial, choices, folder);
    if (!result->interrupted)
        confirm(result, trial, choices, folder);

    /* A frame that crashes or shows nothing has no reference. */
    process_forget_interrupt();
    g_autofree char *picture = replay_file(&trial->outline->replay, "reduced.png"), *kept = describe_goal(trial->goal);
    bool shown = trial_apply(trial, choices, NULL) &&
                 replay_run(&trial->outline->replay, (const char *[]){"--screenshot", picture, NULL}, NULL);
    return describe_result(project, result, kept, shown ? picture : NULL, folder, error);
}

static bool publish(ReduceResult *result, Trial *trial, const Choice *choices, const char *output, GError **error)
{
    g_autofree char *whole = g_canonicalize_filename(output, NULL), *parent = g_path_get_dirname(whole);
    g_autofree char *hidden = g_build_filename(parent, ".frame2c-reduce-XXXXXX", NULL);
    if (!temporary_make_folder(hidden, 0777))
        return refuse_output(output, g_strerror(errno), error);
    if (!write_result(result, trial, choices, hidden, error)) {
        folder_remove(hidden);
        return false;
    }
    /* rename() replaces only an empty folder. */
    if (rename(hidden, whole) == 0)
        return true;
    g_autofree char *shown = text_printable(hidden);
    g_autofree char *cause = g_strdup_printf("%s; it is in %s instead", g_strerror(errno), shown);
    return refuse_output(output, cause, error);
}

static bool search_and_publish(ReduceResult *result, Trial *trial, const char *output, unsigned budget_s,
                               GError **error)
{
    g_autofree Choice *best = g_new0(Choice, choice_count(trial->units));
    Bisection search = {.count = choice_count(trial->units), .best = best};
    result->before = measure(trial, best, trial->outline->project.path);
    g_autoptr(GError) cause = NULL;
    bool broke = !stages_run(trial, &search, budget_s, &cause) && !process_interrupted();
    result->interrupted = process_interrupted();
    result->exhausted = search.exhausted;
    result->trials = trial->count;
    /* A full temporary folder, say, must not cost what the search has found. */
    bool published = publish(result, trial, best, output, error);
    if (broke) {
        g_free(result->caveat);
        result->caveat = g_strdup_printf("the search broke off, and this is its best so far: %s", cause->message);
    }
    return published;
}

bool reduce_project(ReduceResult *result, FrameOutline *outline, const ReduceGoal *goal, const char *output,
                    unsigned budget_s, GError **error)
{
    *result = (ReduceResult){.assets = g_ptr_array_new_with_free_func(g_free)};
    if (!reduce_check_output(outline->project.path, output, error) ||
        (goal->event && outline->exact && !outline_check_event(outline, goal->event, error)) ||
        (!goal->event && !goal->test && !pixel_check_range(&outline->project, goal->x, goal->y, error)))
        return false;
    g_autoptr(GHashTable) texts = copy_read_sources(&outline->project, error);
    if (!texts)
        return false;
    Units units;
    Trial trial;
    units_init(&units, &outline->source, texts);
    bool reduced = trial_init(&trial, outline, goal, &units, texts, error) &&
                   search_and_publish(result, &trial, output, budget_s, error);
    trial_finish(&trial);
    units_finish(&units);
    return reduced;
}

void reduce_finish(ReduceResult *result)
{
    g_clear_pointer(&result->assets, g_ptr_array_unref);
    g_clear_pointer(&result->caveat, g_free);
}
