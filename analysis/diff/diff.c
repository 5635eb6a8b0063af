#include "analysis/diff/diff.h"

#include "analysis/api/analyzer.h"
#include "analysis/diff/blocks.h"
#include "analysis/diff/buffers.h"
#include "analysis/diff/changes.h"
#include "analysis/diff/liveness.h"
#include "analysis/diff/match.h"
#include "analysis/diff/order.h"
#include "analysis/diff/pairing.h"
#include "analysis/diff/reset.h"
#include "common/util/error.h"
#include "common/util/text.h"

enum { MOST_NAMES = 4 };

/* A word may be given in the plural. */
static bool is_word(const char *word, const char *name)
{
    return g_str_has_prefix(word, name) && (!word[strlen(name)] || g_str_equal(word + strlen(name), "s"));
}

static unsigned bit_of(const char *word, const char *const *names, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        if (is_word(word, names[i]))
            return 1U << i;
    }
    return 0;
}

bool diff_parse_ignored(Ignored *ignored, const char *list, GError **error)
{
    g_auto(GStrv) words = g_strsplit(list, ",", -1);
    for (char **word = words; *word; word++) {
        Ignored named = {bit_of(g_strstrip(*word), result_kind_names, CHANGE_KINDS),
                         bit_of(*word, result_topic_names, TOPIC_COUNT), bit_of(*word, result_part_names, PART_COUNT)};
        if (is_word(*word, "animation"))
            named.topics = 1U << TOPIC_FLOAT | 1U << TOPIC_UNIFORM | 1U << TOPIC_DATA;
        if (!named.kinds && !named.topics && !named.parts) {
            g_autofree char *shown = text_printable(*word);
            return error_set(error,
                             "--ignore does not know \"%s\". Choose among animation, float, uniform, data, argument, "
                             "shader, call, flow, changed, added, removed, moved, setup, frame and reset.",
                             shown);
        }
        *ignored =
            (Ignored){ignored->kinds | named.kinds, ignored->topics | named.topics, ignored->parts | named.parts};
    }
    return true;
}

static void compare_runs(Comparison *comparison, ItemRun a, ItemRun b, void (*pair)(const ItemRun runs[SIDES]))
{
    const ItemRun runs[SIDES] = {a, b};
    pair(runs);
    blocks_explain_views(comparison, a);
    changes_from_runs(comparison, runs);
    g_free(a.items);
    g_free(b.items);
}

static void compare_part(Comparison *comparison, Part part)
{
    compare_runs(comparison, pairing_run_of_part(&comparison->sides[0], part),
                 pairing_run_of_part(&comparison->sides[1], part), pairing_frames);
}

static void compare_states(Comparison *comparison, const GPtrArray *a, const GPtrArray *b)
{
    compare_runs(comparison, pairing_run_of_list(&comparison->sides[0], a),
                 pairing_run_of_list(&comparison->sides[1], b), pairing_states);
}

/* 0 is after the last event. */
static uint32_t position_of(const Change *change)
{
    return change->part == PART_FRAME && change->sites[0].event ? change->sites[0].event : UINT32_MAX;
}

static int by_position(gconstpointer a, gconstpointer b)
{
    return (position_of(a) > position_of(b)) - (position_of(a) < position_of(b));
}

/* These changes are found last, and belong among the frame's by their events. */
static void compare_buffers(Comparison *comparison)
{
    Diff *diff = comparison->diff;
    g_autoptr(GArray) known = diff->changes;
    g_autoptr(GArray) found = diff->changes = g_array_new(false, false, sizeof(Change));
    buffers_compare(comparison);
    g_array_sort(found, by_position);

    diff->changes = g_array_sized_new(false, false, sizeof(Change), known->len + found->len);
    for (guint i = 0, j = 0; i < known->len || j < found->len;) {
        bool is_due = i == known->len || (j < found->len && position_of(&g_array_index(found, Change, j)) <
                                                                g_array_index(known, Change, i).sites[0].event);
        g_array_append_vals(diff->changes,
                            is_due ? &g_array_index(found, Change, j++) : &g_array_index(known, Change, i++), 1);
    }
}

static void add_note(Comparison *comparison, const char *code, const char *message)
{
    g_array_append_vals(comparison->diff->notes, &(Note){code, message, message}, 1);
}

/* One that names a project between two pieces of text. */
static void add_project_note(Comparison *comparison, const char *code, const char *lead, int side, const char *rest)
{
    Note note = {code,
                 comparison_text(comparison, "%s%s%s", lead, comparison->sides[side].source->project->shown, rest),
                 comparison_text(comparison, "%s%c%s", lead, "AB"[side], rest)};
    g_array_append_val(comparison->diff->notes, note);
}

/* A project holds only what its frame reaches, so an object that is used comes and goes with the calls that use it. */
static void report_lone_objects(Comparison *comparison, int side)
{
    const DiffInput *input = &comparison->sides[side];
    g_autoptr(GString) names = g_string_new(NULL);
    unsigned count = 0;
    for (const ObjectInfo *info = input->objects; info < input->objects + input->source->objects->len; info++) {
        if (info->partner || info->object->parent || !info->items->len || !info->live)
            continue;
        if (!info->named)
            changes_from_object(comparison, side, info);
        else if (count++ <= MOST_NAMES)
            g_string_append_printf(names, "%s%s", names->len ? ", " : "",
                                   count > MOST_NAMES ? "..." : info->object->c_name);
    }
    if (count)
        add_project_note(
            comparison, "lone-objects", "only ", side,
            comparison_text(comparison, " uses %u object%s: %s", count, count == 1 ? "" : "s", names->str));
}

static void compare_setups(Comparison *comparison)
{
    const DiffInput *sides = comparison->sides;
    for (const ObjectInfo *info = sides[0].objects; info < sides[0].objects + sides[0].source->objects->len; info++) {
        if (info->partner && (liveness_is_live(&sides[0], info) || liveness_is_live(&sides[1], info->partner)))
            compare_states(comparison, info->items, info->partner->items);
    }
    compare_states(comparison, sides[0].ownerless, sides[1].ownerless);
    order_compare(comparison);
    for (int side = 0; side < SIDES; side++)
        report_lone_objects(comparison, side);
}

/* The reset follows from the rest, so if the rest differs, only code that cannot be followed is compared there. */
static void compare_resets(Comparison *comparison)
{
    bool explained = comparison->diff->changes->len || comparison->diff->ignored || comparison->unseen;
    for (int side = 0; explained && side < SIDES; side++) {
        const DiffInput *input = &comparison->sides[side];
        for (uint32_t i = 0; i < input->counts[PART_RESET]; i++)
            input->items[PART_RESET][i].flags |= input->items[PART_RESET][i].statement->unread ? 0 : EFFECT_SKIP;
    }
    compare_part(comparison, PART_RESET);
}

static void note_capture_problems(Comparison *comparison, int side)
{
    const Project *project = comparison->sides[side].source->project;
    if (project->incomplete)
        add_project_note(comparison, warning_code_text(WARNING_INCOMPLETE_FRAME), "", side,
                         " is incomplete: its program ended, or lost its device, within the frame");
    if (project->warnings->len)
        add_project_note(comparison, "capture-warnings", "", side,
                         comparison_text(comparison,
                                         " was captured with warnings (%s%s): what they name is not compared",
                                         g_array_index(project->warnings, ProjectWarning, 0).code,
                                         project->warnings->len > 1 ? ", ..." : ""));
}

static void note_not_followed(Comparison *comparison, const Statement *statement)
{
    const char *lead = "both hold the same code that cannot be followed, first at", *file = statement->place.file;
    const char *rest = comparison_text(comparison, "%u: %s", statement->place.line, statement->unread);
    Note note = {"not-followed", comparison_text(comparison, "%s %s:%s", lead, file, rest),
                 comparison_text(comparison, "%s %s:%s", lead, result_portable_file(file), rest)};
    g_array_append_val(comparison->diff->notes, note);
}

static void add_notes(Comparison *comparison)
{
    const DiffInput *sides = comparison->sides;
    const Project *a = sides[0].source->project, *b = sides[1].source->project;
    for (Part part = 0; part < PART_COUNT; part++) {
        const Item *item = sides[1].items[part], *end = item + sides[1].counts[part];
        while (item < end && !(item->statement->unread && item->partner && item->exact == item->partner->exact))
            item++;
        if (item < end)
            note_not_followed(comparison, item->statement);
    }
    if (!g_str_equal(a->renderer, b->renderer) || !g_str_equal(a->version, b->version))
        add_note(comparison, "different-drivers",
                 comparison_text(comparison, "captured on different drivers: %s, %s; and %s, %s", a->renderer,
                                 a->version, b->renderer, b->version));
    for (int side = 0; side < SIDES; side++)
        note_capture_problems(comparison, side);
    if (comparison->unseen)
        add_note(comparison, "unread-state",
                 comparison_text(comparison, "initial state that the frame replaces unread differs in %zu call%s",
                                 comparison->unseen, comparison->unseen == 1 ? "" : "s"));
}

/* GLib's sort is stable. */
static int frame_first(gconstpointer a, gconstpointer b)
{
    return (((const Change *)a)->part != PART_FRAME) - (((const Change *)b)->part != PART_FRAME);
}

bool diff_check_projects(const Project *a, const Project *b, GError **error)
{
    return a->api == b->api ||
           error_set(error,
                     "%s is for %s and %s is for %s, and calls of different APIs cannot be compared. Capture both at "
                     "one level (see --api), or look at their reference.png.",
                     a->shown, analyzer_of(a->api)->title, b->shown, analyzer_of(b->api)->title);
}

static bool prepare_input(DiffInput *input, Source *source, GError **error)
{
    if (!input_init(input, source, error))
        return false;
    order_find(input);
    input_sort_setup(input);
    reset_skip_repeats(input);
    liveness_find(input);
    return true;
}

bool diff_compare(Diff *diff, Source *a, Source *b, Ignored ignored, GError **error)
{
    *diff = (Diff){
        .sources = {a, b},
        .changes = g_array_new(false, false, sizeof(Change)),
        .notes = g_array_new(false, false, sizeof(Note)),
        .counterparts = g_hash_table_new(NULL, NULL),
    };
    g_autoptr(GArray) details = g_array_new(false, false, sizeof(Detail));
    g_autoptr(GHashTable) said = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    Comparison comparison = {.diff = diff, .arena = &diff->arena, .ignored = ignored, .details = details, .said = said};
    bool ok = diff_check_projects(a->project, b->project, error) && prepare_input(&comparison.sides[0], a, error) &&
              prepare_input(&comparison.sides[1], b, error);
    if (ok) {
        match_objects(comparison.sides);
        buffers_simulate(&comparison);
        compare_part(&comparison, PART_FRAME);
        compare_buffers(&comparison);
        compare_setups(&comparison);
        compare_resets(&comparison);
        g_array_sort(diff->changes, frame_first);
        add_notes(&comparison);
    }
    for (int side = 0; side < SIDES; side++) {
        buffers_finish(&comparison.sides[side]);
        input_finish(&comparison.sides[side]);
    }
    return ok;
}
