/* edits PROJECT COPY ROUNDS: makes seeded edits to the frame of COPY, which starts as a copy of PROJECT, and checks
 * that the diff reports just those. Each round also respells the C in ways that are no change.
 *
 * No edit adds or takes away a line, so each change is known by its kind and its line. The project's events must each
 * set all the state that they use, as those of programs/crowd.c do. */
#include "analysis/api/analyzer.h"
#include "analysis/diff/diff.h"
#include "analysis/diff/output/terminal.h"
#include "common/ir/print.h"

#include <stdlib.h>

enum { MOST_EDITS = 4, SPACING = 3 };

typedef enum Edit { CHANGE_NUMBER, REMOVE_ACTION, REMOVE_EVENT, ADD_EVENT, ADD_CALL, MOVE_EVENT, EDITS } Edit;

/* An action, with the calls since the one before. */
typedef struct Event {
    const Statement *first, *action;
} Event;

typedef struct Splice {
    uint32_t begin, end;
    char *text;
} Splice;

typedef struct Round {
    Arena arena;
    GRand *random;
    const Source *source;
    GArray *splices;
    GPtrArray *expected; /* "kind line" */
    uint32_t fresh;
} Round;

static void check(bool ok, GError **error)
{
    if (!ok) {
        fprintf(stderr, "edits: %s\n", (*error)->message);
        exit(2);
    }
}

static uint32_t below(const Round *round, size_t limit)
{
    return (uint32_t)g_rand_int_range(round->random, 0, (gint32)limit);
}

/* Those in the middle of a pass, whose calls are all their own. */
static GArray *find_events(const Source *source)
{
    GArray *events = g_array_new(false, false, sizeof(Event));
    const GArray *frame = source->parts[PART_FRAME];
    const Statement *previous = NULL;
    for (guint i = 0, run = 0; i < frame->len; i++) {
        const Statement *statement = &g_array_index(frame, Statement, i);
        if (!statement->event)
            continue;
        run = previous && previous->within == statement->within ? run + 1 : 0;
        if (run > 1)
            g_array_append_vals(events, &(Event){previous + 1, statement}, 1);
        previous = statement;
    }
    return events;
}

static void take_last_float(Value *value, G_GNUC_UNUSED const Field *field, G_GNUC_UNUSED unsigned flags, void *found)
{
    if (value->kind == VALUE_NUMBER && value->type->kind == KIND_FLOAT)
        *(Value **)found = value;
}

/* On one line. With `altered`, its last float, or else its last argument, has a value that is nowhere else. */
static char *spell(Round *round, const Statement *statement, bool altered)
{
    Call *call = call_copy(&round->arena, statement->call);
    Value *number = &call->args[call->command->parameter_count - 1];
    call_visit(call, take_last_float, &number);
    if (altered)
        value_set_bits(number, ++round->fresh + (number->type->kind == KIND_FLOAT ? 0x42000000 : 1000));
    g_autoptr(GString) text = g_string_new(NULL);
    print_call(text, round->source->project->api, call, 0);
    return arena_printf(&round->arena, " %s", g_strdelimit(text->str, "\n", ' '));
}

static char *spell_event(Round *round, Event event, bool altered)
{
    char *text = "";
    for (const Statement *statement = event.first; statement <= event.action; statement++)
        text = arena_printf(&round->arena, "%s%s", text,
                            spell(round, statement, altered && statement >= event.action - 1));
    return text;
}

static void splice(Round *round, uint32_t begin, uint32_t end, char *text)
{
    g_array_append_vals(round->splices, &(Splice){begin, end, text}, 1);
}

static void expect(Round *round, ChangeKind kind, const Statement *statement)
{
    g_ptr_array_add(round->expected, g_strdup_printf("%s %u", result_kind_names[kind], statement->place.line));
}

static void make_edit(Round *round, Event event, const Event *elsewhere)
{
    const Statement *chosen = event.action - below(round, 2);
    uint32_t end = event.action->place.end;
    Edit edit = below(round, elsewhere ? EDITS : MOVE_EVENT);
    if (edit == CHANGE_NUMBER) {
        splice(round, chosen->place.begin, chosen->place.end, spell(round, chosen, true));
        expect(round, CHANGE_CHANGED, chosen);
    } else if (edit == ADD_EVENT || edit == ADD_CALL) {
        splice(round, end, end,
               edit == ADD_EVENT ? spell_event(round, event, true) : spell(round, event.action - 1, true));
        expect(round, CHANGE_ADDED, event.action);
    } else {
        splice(round, (edit == REMOVE_ACTION ? event.action : event.first)->place.begin, end, "");
        if (edit == MOVE_EVENT && elsewhere)
            splice(round, elsewhere->action->place.end, elsewhere->action->place.end, spell_event(round, event, false));
        expect(round, edit == MOVE_EVENT ? CHANGE_MOVED : CHANGE_REMOVED, event.action);
    }
}

static void make_edits(Round *round, const GArray *events)
{
    /* Every third event, shuffled, so that no two edits touch. */
    g_autoptr(GArray) spaced = g_array_new(false, false, sizeof(Event));
    for (guint i = below(round, SPACING); i < events->len; i += SPACING)
        g_array_insert_vals(spaced, below(round, spaced->len + 1), &g_array_index(events, Event, i), 1);
    guint count = below(round, MOST_EDITS + 1);
    for (guint i = 0; i < count; i++)
        make_edit(round, g_array_index(spaced, Event, i),
                  count + i < spaced->len ? &g_array_index(spaced, Event, count + i) : NULL);
}

static int later_first(gconstpointer a, gconstpointer b)
{
    return (int)((const Splice *)b)->begin - (int)((const Splice *)a)->begin;
}

static void apply_splices(const Round *round, GString *text)
{
    g_array_sort(round->splices, later_first);
    for (guint i = 0; i < round->splices->len; i++) {
        const Splice *cut = &g_array_index(round->splices, Splice, i);
        g_autoptr(GString) replacement = g_string_new(cut->text);
        for (uint32_t at = cut->begin; at < cut->end; at++)
            g_string_append(replacement, text->str[at] == '\n' ? "\n" : "");
        g_string_insert(g_string_erase(text, cut->begin, cut->end - cut->begin), cut->begin, replacement->str);
    }
}

static void replace(GString *text, const char *pattern, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    g_autofree char *replaced = g_regex_replace(regex, text->str, -1, 0, replacement, 0, NULL);
    g_string_assign(text, replaced);
}

static void respell(const Source *source, GString *text, uint32_t ways)
{
    if (ways & 1U)
        replace(text, ", 3([,)])", ", /* three */ 1 + 2\\1");
    for (guint i = 0; (ways & 2U) && i < source->objects->len; i++) {
        const Object *object = source->objects->pdata[i];
        g_autofree char *pattern = g_strdup_printf("(?<![\\w\"])%s(?![\\w\"])", object->c_name);
        g_autofree char *name = g_strdup_printf("thing_%u", source->objects->len - i);
        replace(text, pattern, name);
    }
    if (ways & 4U)
        g_string_replace(g_string_prepend(text, "\xef\xbb\xbf"), "\n", "\r\n", 0);
}

static void write_copy(const Round *round, const char *copy, const char *edited)
{
    g_autoptr(GPtrArray) files = g_ptr_array_copy(round->source->files, NULL, NULL);
    g_ptr_array_add(files, "src/objects.h");
    uint32_t ways = below(round, 8);
    for (guint i = 0; i < files->len; i++) {
        g_autoptr(GError) error = NULL;
        g_autofree char *from = project_file(round->source->project, files->pdata[i]);
        g_autofree char *to = g_build_filename(copy, files->pdata[i], NULL);
        g_autofree char *original = NULL;
        check(g_file_get_contents(from, &original, NULL, &error), &error);
        g_autoptr(GString) text = g_string_new(original);
        if (g_str_equal(files->pdata[i], edited))
            apply_splices(round, text);
        respell(round->source, text, ways);
        check(g_file_set_contents_full(
                  to, text->str, -1, G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0600, &error),
              &error);
    }
}

static bool reports_just_those(const Round *round, Source *source, const char *copy)
{
    g_autoptr(GError) error = NULL;
    Project project;
    Source edited;
    Diff diff;
    check(project_open(&project, copy, &error), &error);
    check(analyzer_read(&edited, &project, (Progress){0}, &error), &error);
    check(diff_compare(&diff, source, &edited, (Ignored){0}, &error), &error);
    bool right = diff.changes->len == round->expected->len;
    for (guint i = 0; i < diff.changes->len; i++) {
        const Change *change = &g_array_index(diff.changes, Change, i);
        g_autofree char *found =
            g_strdup_printf("%s %u", result_kind_names[change->kind], change->sites[change->kind == CHANGE_ADDED].line);
        right = right && g_ptr_array_find_with_equal_func(round->expected, found, g_str_equal, NULL);
    }
    for (guint i = 0; !right && i < round->expected->len; i++)
        fprintf(stderr, "expected: %s\n", (char *)round->expected->pdata[i]);
    if (!right)
        terminal_print_diff(&diff, stderr, false, true);
    result_finish(&diff);
    source_finish(&edited);
    project_finish(&project);
    return right;
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    Project project;
    Source source;
    if (argc != 4)
        return 2;
    check(project_open(&project, argv[1], &error), &error);
    check(analyzer_read(&source, &project, (Progress){0}, &error), &error);
    g_autoptr(GArray) events = find_events(&source);
    bool right = events->len >= MOST_EDITS * SPACING;
    for (uint32_t seed = 1; right && seed <= strtoul(argv[3], NULL, 10); seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(GArray) splices = g_array_new(false, false, sizeof(Splice));
        g_autoptr(GPtrArray) expected = g_ptr_array_new_with_free_func(g_free);
        Round round = {.random = random, .source = &source, .splices = splices, .expected = expected};
        make_edits(&round, events);
        write_copy(&round, argv[2], g_array_index(events, Event, 0).action->place.file);
        right = reports_just_those(&round, &source, argv[2]);
        if (!right)
            fprintf(stderr, "edits: seed %u failed\n", seed);
        arena_finish(&round.arena);
    }
    source_finish(&source);
    project_finish(&project);
    return !right;
}
