#include "analysis/reduce/stages.h"

#include "analysis/reduce/checks.h"
#include "analysis/reduce/copy.h"

#include <string.h>

typedef struct Stages {
    Trial *trial;
    const Units *units;
    Bisection *search;
    const char *title;
    bool *gone; /* by unit, in the best so far */
} Stages;

/* Whether a stage takes the group that holds this statement. */
typedef bool StageFilter(const Stages *stages, Part part, guint statement, const CutHint *hint);

static GArray *add_group(GPtrArray *groups)
{
    GArray *group = g_array_new(false, false, sizeof(size_t));
    g_ptr_array_add(groups, group);
    return group;
}

static void add_choice(GArray *group, size_t choice)
{
    g_array_append_val(group, choice);
}

static GPtrArray *new_groups(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
}

static bool try(const bool *choices, bool *passed, void *user, GError **error)
{
    Stages *stages = user;
    const FrameOutline *outline = stages->trial->outline;
    size_t calls = 0;
    for (guint i = 0; i < stages->units->list->len; i++)
        calls += !stages->gone[i];
    g_autofree char *line =
        g_strdup_printf("%s: %u events and %zu calls left, trial", stages->title,
                        trial_events_left(stages->trial, stages->gone, outline->events->len), calls);
    outline_progress(outline, line, stages->trial->count + 1, 0);

    /* Often the sweep has already taken all that these choices would. */
    g_autofree bool *gone = units_sweep(stages->units, choices);
    size_t pieces = choice_of_piece(stages->units, 0, 0), idle = choice_of_idle(stages->units);
    *passed = !memcmp(gone, stages->gone, stages->units->list->len) &&
              !memcmp(choices + pieces, stages->search->best + pieces, idle - pieces);
    if (!*passed && !trial_run(stages->trial, choices, passed, error))
        return false;
    if (*passed)
        memcpy(stages->gone, gone, stages->units->list->len);
    return true;
}

static bool release_objects(Stages *stages, GError **error)
{
    g_autoptr(GPtrArray) groups = new_groups();
    for (guint i = 0; i < stages->units->source->objects->len; i++)
        add_choice(add_group(groups), choice_of_object(stages->units, i));
    add_choice(add_group(groups), choice_of_idle(stages->units));
    return search_drop(stages->search, groups, error);
}

static bool cut(Stages *stages, Part part, StageFilter *takes, GError **error)
{
    const Units *units = stages->units;
    g_autoptr(GArray) hints = units_find_cuts(units, part, stages->gone);
    g_autofree bool *taken = g_new0(bool, hints->len + 1), *pinned = g_new0(bool, hints->len + 1);
    for (guint i = 0; i < hints->len; i++) {
        const CutHint *one = &g_array_index(hints, CutHint, i);
        taken[one->leader] |= !one->gone && takes(stages, part, i, one);
        pinned[one->leader] |=
            (int)units->of[part][i] == stages->trial->pinned || units_at(units, units->of[part][i])->fixed;
    }
    g_autoptr(GPtrArray) groups = new_groups();
    g_autofree GArray **group_of = g_new0(GArray *, hints->len + 1);
    for (guint i = 0; i < hints->len; i++) {
        guint leader = g_array_index(hints, CutHint, i).leader;
        if (!taken[leader] || pinned[leader])
            continue;
        group_of[leader] = group_of[leader] ? group_of[leader] : add_group(groups);
        add_choice(group_of[leader], units->of[part][i]);
    }
    return search_drop(stages->search, groups, error);
}

static const Statement *statement_at(const Stages *stages, Part part, guint index)
{
    return source_statement(stages->units->source, part, index);
}

/* What the frame before left in a target may be just what this frame draws, and would stand in for every event. */
static bool is_earlier_contents(const Stages *stages, Part part, guint index, const CutHint *hint)
{
    const Unit *unit = units_at(stages->units, stages->units->of[part][index]);
    return hint->optional && unit->in_reset && unit->blobs->len;
}

static bool is_event(const Stages *stages, Part part, guint index, const CutHint *hint)
{
    (void)hint;
    return statement_at(stages, part, index)->event;
}

static bool is_later_event(const Stages *stages, Part part, guint index, const CutHint *hint)
{
    return stages->trial->goal->event && is_event(stages, part, index, hint) &&
           (int)stages->units->of[part][index] > stages->trial->pinned;
}

static bool is_optional(const Stages *stages, Part part, guint index, const CutHint *hint)
{
    return hint->optional || !statement_at(stages, part, index)->call;
}

/* Most of these are of no use without their event, so they are tried apart from the rest. */
static bool prepared_a_cut_event(const Stages *stages, Part part, guint index, const CutHint *hint)
{
    enum { FURTHEST = 256 };
    guint next = index, end = MIN(stages->units->source->parts[part]->len, index + FURTHEST);
    while (next < end && !statement_at(stages, part, next)->event)
        next++;
    return is_optional(stages, part, index, hint) && (next == end || stages->gone[stages->units->of[part][next]]);
}

static bool is_optional_and_near(const Stages *stages, Part part, guint index, const CutHint *hint)
{
    return is_optional(stages, part, index, hint) && !prepared_a_cut_event(stages, part, index, hint);
}

/* A trial cannot tell which of these are needed: this driver has all that they check for. */
static bool drop_needless_checks(Stages *stages, GError **error)
{
    g_autoptr(GPtrArray) groups = new_groups();
    g_ptr_array_add(groups, checks_find_needless(stages->units, stages->gone));
    return search_drop(stages->search, groups, error);
}

typedef struct SizedBlob {
    guint index;
    size_t size;
} SizedBlob;

static int largest_first(const void *a, const void *b)
{
    size_t x = ((const SizedBlob *)a)->size, y = ((const SizedBlob *)b)->size;
    return (x < y) - (x > y);
}

static GArray *remaining_blobs(const Stages *stages, bool reset_only, GError **error)
{
    const Project *project = stages->units->source->project;
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < stages->units->list->len; i++)
        for (guint j = 0; !stages->gone[i] && j < units_at(stages->units, i)->blobs->len; j++)
            if (!reset_only || units_at(stages->units, i)->in_reset)
                g_hash_table_add(named, units_at(stages->units, i)->blobs->pdata[j]);
    g_autoptr(GArray) blobs = g_array_new(false, false, sizeof(SizedBlob));
    for (guint i = 0; i < project->assets->len; i++) {
        if (!g_hash_table_contains(named, project->assets->pdata[i]))
            continue;
        g_autoptr(GBytes) bytes = project_read_asset(project, project->assets->pdata[i], error);
        if (!bytes)
            return NULL;
        g_array_append_val(blobs, ((SizedBlob){i, g_bytes_get_size(bytes)}));
    }
    g_array_sort(blobs, largest_first);
    return g_steal_pointer(&blobs);
}

static void add_pieces(const Stages *stages, SizedBlob blob, GPtrArray *groups, bool as_one)
{
    GArray *group = as_one ? add_group(groups) : NULL;
    for (size_t piece = 0; piece * copy_piece_size(blob.size) < blob.size; piece++)
        add_choice(as_one ? group : add_group(groups), choice_of_piece(stages->units, blob.index, piece));
}

static bool zero_wholes(Stages *stages, const GArray *blobs, GError **error)
{
    g_autoptr(GPtrArray) wholes = new_groups();
    for (guint i = 0; i < blobs->len; i++)
        add_pieces(stages, g_array_index(blobs, SizedBlob, i), wholes, true);
    return search_drop(stages->search, wholes, error);
}

/* For the earlier contents that come with the call that makes their image. */
static bool zero_earlier_contents(Stages *stages, GError **error)
{
    g_autoptr(GArray) blobs = remaining_blobs(stages, true, error);
    return blobs && zero_wholes(stages, blobs, error);
}

/* One buffer may hold a whole level's geometry, of which the draws that are left read a little. */
static bool zero_blobs(Stages *stages, GError **error)
{
    g_autoptr(GArray) blobs = remaining_blobs(stages, false, error);
    if (!blobs || !zero_wholes(stages, blobs, error))
        return false;
    for (guint i = 0; i < blobs->len && g_get_monotonic_time() < stages->search->deadline; i++) {
        g_autoptr(GPtrArray) pieces = new_groups();
        add_pieces(stages, g_array_index(blobs, SizedBlob, i), pieces, false);
        if (pieces->len > 1 && !search_drop(stages->search, pieces, error))
            return false;
    }
    stages->search->exhausted |= g_get_monotonic_time() > stages->search->deadline;
    return true;
}

bool stages_run(Trial *trial, Bisection *search, unsigned budget_s, GError **error)
{
    /* Each must end by its share of the budget, so that a slow one does not starve the rest. */
    static const struct {
        const char *title;
        int percent;
        Part part;
        StageFilter *takes;
        bool (*run)(Stages *stages, GError **error);
    } STAGES[] = {
        {"objects", 10, .run = release_objects},
        {"events", 15, PART_FRAME, .takes = is_later_event},
        {"earlier contents", 15, PART_SETUP, .takes = is_earlier_contents},
        {"earlier contents", 20, .run = zero_earlier_contents},
        {"events", 45, PART_FRAME, .takes = is_event},
        {"state", 60, PART_FRAME, .takes = prepared_a_cut_event},
        {"state", 70, PART_FRAME, .takes = is_optional_and_near},
        {"set-up", 80, PART_SETUP, .takes = is_optional},
        /* What undid a call that has since gone can now go too. */
        {"state", 83, PART_FRAME, .takes = is_optional},
        {"events", 85, PART_FRAME, .takes = is_event},
        {"requirements", 85, .run = drop_needless_checks},
        {"blobs", 100, .run = zero_blobs},
    };
    g_autofree bool *gone = units_sweep(trial->units, search->best);
    Stages stages = {.trial = trial, .units = trial->units, .search = search, .gone = gone};
    search->try = try;
    search->user = &stages;
    gint64 start = g_get_monotonic_time();
    bool going = true;
    for (size_t i = 0; going && i < G_N_ELEMENTS(STAGES); i++) {
        stages.title = STAGES[i].title;
        search->deadline = start + (gint64)budget_s * G_USEC_PER_SEC / 100 * STAGES[i].percent;
        going = STAGES[i].run ? STAGES[i].run(&stages, error) : cut(&stages, STAGES[i].part, STAGES[i].takes, error);
    }
    search->user = NULL;
    return going;
}
