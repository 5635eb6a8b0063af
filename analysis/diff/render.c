#include "analysis/diff/render.h"

#include "analysis/util/hash.h"

typedef struct Playback {
    GArray *events;        /* ReplayEvent */
    GPtrArray *statements; /* for each of those, its Statement or null */
} Playback;

static uint64_t *line_key(Arena *arena, const char *file, uint32_t line)
{
    g_autofree char *name = g_path_get_basename(file);
    uint64_t *key = ARENA_NEW(arena, uint64_t, 1);
    *key = hash_mix(hash_text(0, name), line);
    return key;
}

/* Numbers agree unless control flow was added; then an event is known by its line. */
static GPtrArray *find_statements(Arena *arena, const Source *source, const GArray *events)
{
    const GArray *frame = source->parts[PART_FRAME];
    g_autoptr(GPtrArray) numbered = g_ptr_array_new();
    g_autoptr(GHashTable) by_line = g_hash_table_new(g_int64_hash, g_int64_equal);
    bool straight = true;
    for (guint i = 0; i < frame->len; i++) {
        Statement *statement = &g_array_index(frame, Statement, i);
        straight = straight && !statement->conditional;
        if (statement->event) {
            g_ptr_array_add(numbered, statement);
            g_hash_table_insert(by_line, line_key(arena, statement->place.file, statement->place.line), statement);
        }
    }
    if (straight && numbered->len == events->len)
        return g_steal_pointer(&numbered);
    GPtrArray *statements = g_ptr_array_new();
    for (guint i = 0; i < events->len; i++) {
        const ReplayEvent *event = &g_array_index(events, ReplayEvent, i);
        g_ptr_array_add(statements, g_hash_table_lookup(by_line, line_key(arena, event->file, event->line)));
    }
    return statements;
}

static bool play(Diff *diff, int side, const ReplayOptions *options, Playback *playback, GError **error)
{
    const Project *project = diff->sources[side]->project;
    Replay replay = {0};
    bool ok = replay_build(&replay, project, options, error);
    g_autofree char *png = ok ? replay_file(&replay, "frame.png") : NULL;
    /* DiffInput a target back after each event may disturb it, so the picture has a run of its own. */
    ok = ok && replay_run(&replay, (const char *[]){"--screenshot", png, NULL}, error);
    if (ok && g_file_test(png, G_FILE_TEST_EXISTS))
        ok = picture_load(&diff->rendering->pictures[side], png, error);
    ok = ok && replay_run(&replay, (const char *[]){"--print", "events", "--print", "checksums", NULL}, error);
    if (ok) {
        playback->events = replay_events(&replay);
        playback->statements = find_statements(&diff->arena, diff->sources[side], playback->events);
    }
    replay_finish(&replay);
    return ok;
}

static void set_first_difference(Diff *diff, const Playback playbacks[SIDES], int side, guint index)
{
    const ReplayEvent *event = &g_array_index(playbacks[side].events, ReplayEvent, index);
    const Statement *statement = playbacks[side].statements->pdata[index];
    Arena *arena = &diff->arena;
    diff->rendering->first[side] = (ChangeSite){arena_printable(arena, statement ? statement->place.file : event->file),
                                                arena_printable(arena, statement ? statement->pass : NULL),
                                                statement ? statement->place.line : event->line, index + 1};
    diff->rendering->call = arena_printable(arena, event->call);
    diff->rendering->target = arena_printable(arena, event->target);
}

/* Whether an event of one side alone left its target as it was. Its first use is taken to change it. */
static bool is_idle(GHashTable *targets, const ReplayEvent *event)
{
    const ReplayEvent *earlier = event->target ? g_hash_table_lookup(targets, event->target) : NULL;
    return !event->target || (earlier && earlier->checksum == event->checksum);
}

/* For each of the first side's events, the same event of the second, or G_MAXUINT: the nth run of a statement goes
 * with the nth of its counterpart, where that keeps the order. */
static guint *pair_events(const Diff *diff, const Playback playbacks[SIDES])
{
    g_autoptr(GHashTable) runs = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_queue_free);
    for (guint i = 0; i < playbacks[1].statements->len; i++) {
        gpointer statement = playbacks[1].statements->pdata[i];
        if (!g_hash_table_contains(runs, statement))
            g_hash_table_insert(runs, statement, g_queue_new());
        g_queue_push_tail(g_hash_table_lookup(runs, statement), GUINT_TO_POINTER(i));
    }
    guint *partners = g_new(guint, playbacks[0].statements->len + 1), next = 0;
    for (guint i = 0; i < playbacks[0].statements->len; i++) {
        gpointer counterpart = g_hash_table_lookup(diff->counterparts, playbacks[0].statements->pdata[i]);
        GQueue *queue = counterpart ? g_hash_table_lookup(runs, counterpart) : NULL;
        partners[i] = queue && queue->length ? GPOINTER_TO_UINT(g_queue_pop_head(queue)) : G_MAXUINT;
        partners[i] = partners[i] < next ? G_MAXUINT : partners[i];
        next = partners[i] == G_MAXUINT ? next : partners[i] + 1;
    }
    return partners;
}

static void find_first_difference(Diff *diff, const Playback playbacks[SIDES])
{
    g_autofree guint *partners = pair_events(diff, playbacks);
    g_autoptr(GHashTable) a_targets = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) b_targets = g_hash_table_new(g_str_hash, g_str_equal);
    GHashTable *const targets[SIDES] = {a_targets, b_targets};
    for (guint at[SIDES] = {0}; at[0] < playbacks[0].events->len || at[1] < playbacks[1].events->len;) {
        bool more = at[0] < playbacks[0].events->len, paired = more && partners[at[0]] == at[1];
        int lone = more && partners[at[0]] == G_MAXUINT ? 0 : 1;
        ReplayEvent *events[SIDES] = {NULL};
        for (int side = 0; side < SIDES; side++)
            events[side] =
                paired || side == lone ? &g_array_index(playbacks[side].events, ReplayEvent, at[side]) : NULL;
        bool differs = paired ? events[0]->checksum != events[1]->checksum : !is_idle(targets[lone], events[lone]);
        for (int side = SIDES; side-- > 0;) {
            if (events[side] && differs)
                set_first_difference(diff, playbacks, side, at[side]);
            if (events[side] && events[side]->target)
                g_hash_table_insert(targets[side], events[side]->target, events[side]);
            at[side] += events[side] != NULL;
        }
        if (differs)
            return;
    }
}

bool render_diff(Diff *diff, const ReplayOptions *options, GError **error)
{
    Rendering *rendering = diff->rendering = ARENA_NEW(&diff->arena, Rendering, 1);
    Playback playbacks[SIDES] = {0};
    bool ok = play(diff, 0, options, &playbacks[0], error) && play(diff, 1, options, &playbacks[1], error);
    if (ok) {
        rendering->difference = picture_compare(&rendering->pictures[0], &rendering->pictures[1], 0);
        find_first_difference(diff, playbacks);
    }
    for (int side = 0; side < SIDES; side++) {
        g_clear_pointer(&playbacks[side].events, g_array_unref);
        g_clear_pointer(&playbacks[side].statements, g_ptr_array_unref);
    }
    return ok;
}
