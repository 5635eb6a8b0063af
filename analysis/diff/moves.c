#include "analysis/diff/moves.h"

#include "analysis/reader/arguments.h"
#include "analysis/util/align.h"
#include "analysis/util/hash.h"

/* Stretches of one side that might have moved, and the hash by which each is known. */
typedef struct MoveCandidates {
    GArray *runs, *keys;
} MoveCandidates;

typedef void MoveGatherer(ItemRun run, MoveCandidates *candidates);

static void add_candidate(MoveCandidates *candidates, Item **items, uint32_t count, uint64_t key)
{
    g_array_append_vals(candidates->runs, &(ItemRun){items, count}, 1);
    g_array_append_val(candidates->keys, key);
}

static void gather(const ItemRun runs[SIDES], MoveGatherer *gatherer, MoveCandidates candidates[SIDES])
{
    for (int side = 0; side < SIDES; side++) {
        candidates[side] =
            (MoveCandidates){g_array_new(false, false, sizeof(ItemRun)), g_array_new(false, false, sizeof(uint64_t))};
        gatherer(runs[side], &candidates[side]);
    }
}

static void release(MoveCandidates candidates[SIDES])
{
    for (int side = 0; side < SIDES; side++) {
        g_array_unref(candidates[side].runs);
        g_array_unref(candidates[side].keys);
    }
}

static uint64_t *keys_of(const MoveCandidates *candidates)
{
    return (uint64_t *)(void *)candidates->keys->data;
}

static void pair_items(Item *a, Item *b)
{
    a->partner = b;
    b->partner = a;
    a->flags |= ITEM_MOVED;
    b->flags |= ITEM_MOVED;
}

static void pair_as_moved(const MoveCandidates candidates[SIDES], uint32_t first, uint32_t second)
{
    ItemRun a = g_array_index(candidates[0].runs, ItemRun, first),
            b = g_array_index(candidates[1].runs, ItemRun, second);
    for (uint32_t i = 0; i < MIN(a.count, b.count); i++)
        pair_items(a.items[i], b.items[i]);
}

/* Each action that has no partner, with the calls before it that have none. */
static void gather_events(ItemRun run, MoveCandidates *candidates)
{
    uint64_t key = 0;
    for (uint32_t i = 0, first = 0; i < run.count; i++) {
        const Item *item = run.items[i];
        key = hash_mix(key, item->full);
        if (!item->partner && input_is_event(item))
            add_candidate(candidates, run.items + first, i + 1 - first, key);
        if (item->partner || input_is_event(item)) {
            first = i + 1;
            key = 0;
        }
    }
}

/* As gather_events(), but whatever their floats, uniforms and data are. */
static void gather_event_forms(ItemRun run, MoveCandidates *candidates)
{
    gather_events(run, candidates);
    for (guint i = 0; i < candidates->runs->len; i++) {
        ItemRun event = g_array_index(candidates->runs, ItemRun, i);
        keys_of(candidates)[i] = 0;
        for (uint32_t j = 0; j < event.count; j++)
            keys_of(candidates)[i] = hash_mix(keys_of(candidates)[i], event.items[j]->form);
    }
}

static void note_object(G_GNUC_UNUSED Object *object, G_GNUC_UNUSED unsigned flags, void *found)
{
    *(bool *)found = true;
}

/* Each action alone, since the calls that lead up to it may depend on the action before. Its pass and the last call to
 * name an object keep it from being taken for another that has the same arguments. */
static void gather_actions(ItemRun run, MoveCandidates *candidates)
{
    uint64_t pass = 0, last_named = 0;
    for (uint32_t i = 0; i < run.count; i++) {
        const Item *item = run.items[i];
        pass = item->flags & EFFECT_PASS ? item->shape : pass;
        bool names = false;
        if (!input_is_event(item))
            arguments_visit_objects(item->call, note_object, &names);
        else if (!item->partner)
            add_candidate(candidates, run.items + i, 1, hash_mix(hash_mix(item->exact, pass), last_named));
        last_named = names ? item->shape : last_named;
    }
}

/* As gather_events(), but an event whose action is unique in its frame is known by that, though its values changed. */
static void gather_distinct_events(ItemRun run, MoveCandidates *candidates)
{
    g_autoptr(GHashTable) repeated = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (uint32_t i = 0; i < run.count; i++) {
        uint64_t *key = &run.items[i]->exact;
        if (input_is_event(run.items[i]))
            g_hash_table_insert(repeated, key, g_hash_table_contains(repeated, key) ? key : NULL);
    }
    gather_events(run, candidates);
    for (guint i = 0; i < candidates->runs->len; i++) {
        ItemRun event = g_array_index(candidates->runs, ItemRun, i);
        const Item *action = event.items[event.count - 1];
        uint64_t key = g_hash_table_lookup(repeated, &action->exact) ? hash_pointer(0, action) : action->exact;
        for (uint32_t j = 0; j < event.count; j++)
            key = hash_mix(key, event.items[j]->shape);
        keys_of(candidates)[i] = key;
    }
}

static void gather_calls(ItemRun run, MoveCandidates *candidates)
{
    for (uint32_t i = 0; i < run.count; i++) {
        if (!run.items[i]->partner && run.items[i]->call)
            add_candidate(candidates, run.items + i, 1, run.items[i]->exact);
    }
}

/* Actions with no call between them, which can change places and take nothing along. */
static void gather_bare_actions(ItemRun run, MoveCandidates *candidates)
{
    for (uint32_t i = 0; i < run.count; i++) {
        bool bare =
            (i > 0 && input_is_event(run.items[i - 1])) || (i + 1 < run.count && input_is_event(run.items[i + 1]));
        if (bare && !run.items[i]->partner && input_is_event(run.items[i]))
            add_candidate(candidates, run.items + i, 1, run.items[i]->exact);
    }
}

/* Leaves out the calls that go with an action which has no partner. */
static void gather_lone(ItemRun run, MoveCandidates *candidates, bool uniforms)
{
    bool taken = false;
    for (uint32_t i = run.count; i-- > 0;) {
        const Item *item = run.items[i];
        bool action = input_is_event(item);
        taken = !item->partner && (taken || action);
        if (!item->partner && item->call && !taken && (!uniforms || (item->flags & EFFECT_UNIFORM)))
            add_candidate(candidates, run.items + i, 1, uniforms ? item->form : item->exact);
    }
}

static void gather_lone_calls(ItemRun run, MoveCandidates *candidates)
{
    gather_lone(run, candidates, false);
}

/* Whatever their values: one that is set for several draws stands before whichever comes first. */
static void gather_lone_uniforms(ItemRun run, MoveCandidates *candidates)
{
    gather_lone(run, candidates, true);
}

static uint64_t *exact_of(Item *item)
{
    return &item->exact;
}

static uint64_t *form_of(Item *item)
{
    return &item->form;
}

/* The calls whose hash is nowhere on the other side. */
static uint64_t count_one_sided(const ItemRun runs[SIDES], uint64_t *(*hash_of)(Item *item))
{
    uint64_t one_sided = 0;
    for (int side = 0; side < SIDES; side++) {
        g_autoptr(GHashTable) known = g_hash_table_new(g_int64_hash, g_int64_equal);
        for (uint32_t i = 0; i < runs[!side].count; i++)
            g_hash_table_add(known, hash_of(runs[!side].items[i]));
        for (uint32_t i = 0; i < runs[side].count; i++)
            one_sided += !g_hash_table_contains(known, hash_of(runs[side].items[i]));
    }
    return one_sided;
}

static void pair_unique(const ItemRun runs[SIDES], MoveGatherer *gatherer)
{
    MoveCandidates candidates[SIDES];
    gather(runs, gatherer, candidates);
    g_autoptr(GArray) anchors = align_find_unique(keys_of(&candidates[0]), candidates[0].keys->len,
                                                  keys_of(&candidates[1]), candidates[1].keys->len);
    for (guint i = 0; i < anchors->len; i++) {
        const Anchor *anchor = &g_array_index(anchors, Anchor, i);
        if (!anchor->in_order)
            pair_as_moved(candidates, anchor->at[0], anchor->at[1]);
    }
    release(candidates);
}

static void pair_equal(const ItemRun runs[SIDES], MoveGatherer *gatherer)
{
    MoveCandidates candidates[SIDES];
    gather(runs, gatherer, candidates);
    /* For each key, a list of the second side's candidates, by their indices plus one. */
    g_autoptr(GHashTable) heads = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autofree gpointer *next = g_new0(gpointer, candidates[1].keys->len + 1);
    for (guint i = candidates[1].keys->len; i-- > 0;) {
        next[i] = g_hash_table_lookup(heads, &keys_of(&candidates[1])[i]);
        g_hash_table_insert(heads, &keys_of(&candidates[1])[i], GUINT_TO_POINTER(i + 1));
    }
    for (guint i = 0; i < candidates[0].keys->len; i++) {
        guint found = GPOINTER_TO_UINT(g_hash_table_lookup(heads, &keys_of(&candidates[0])[i]));
        if (found) {
            g_hash_table_insert(heads, &keys_of(&candidates[0])[i], next[found - 1]);
            pair_as_moved(candidates, i, found - 1);
        }
    }
    release(candidates);
}

/* The calls with no partner that lead up to the item at `end`. */
static GPtrArray *lone_calls_before(ItemRun run, uint32_t end)
{
    GPtrArray *calls = g_ptr_array_new();
    uint32_t first = end;
    while (first > 0 && !input_is_event(run.items[first - 1]))
        first--;
    for (uint32_t i = first; i < end; i++) {
        if (!run.items[i]->partner && run.items[i]->call)
            g_ptr_array_add(calls, run.items[i]);
    }
    return calls;
}

static unsigned new_values_cost(uint32_t first, uint32_t second, const void *user)
{
    GPtrArray *const *calls = user;
    return ((Item *)calls[0]->pdata[first])->shape == ((Item *)calls[1]->pdata[second])->shape ? 1 : ALIGN_NEVER;
}

static void pair_calls_before(const ItemRun runs[SIDES], const uint32_t ends[SIDES])
{
    GPtrArray *calls[SIDES];
    Alignment alignment = {.cost = new_values_cost, .user = calls};
    for (int side = 0; side < SIDES; side++) {
        calls[side] = lone_calls_before(runs[side], ends[side]);
        uint64_t *keys = g_new(uint64_t, calls[side]->len + 1);
        for (guint i = 0; i < calls[side]->len; i++)
            keys[i] = ((Item *)calls[side]->pdata[i])->exact;
        alignment.keys[side] = keys;
        alignment.counts[side] = calls[side]->len;
    }
    g_autofree uint32_t *partners = align_sequences(&alignment);
    for (guint i = 0; i < calls[0]->len; i++) {
        if (partners[i] != ALIGN_NONE)
            pair_items(calls[0]->pdata[i], calls[1]->pdata[partners[i]]);
    }
    for (int side = 0; side < SIDES; side++) {
        g_free((uint64_t *)alignment.keys[side]);
        g_ptr_array_unref(calls[side]);
    }
}

/* An action that moved takes along the calls that lead up to it in both frames, though their values changed. */
static void take_calls_along(const ItemRun runs[SIDES])
{
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < runs[1].count; i++) {
        if ((runs[1].items[i]->flags & ITEM_MOVED) && input_is_event(runs[1].items[i]))
            g_hash_table_insert(places, runs[1].items[i], GUINT_TO_POINTER(i));
    }
    for (uint32_t i = 0; i < runs[0].count; i++) {
        void *place;
        if (g_hash_table_lookup_extended(places, runs[0].items[i]->partner, NULL, &place))
            pair_calls_before(runs, (const uint32_t[]){i, GPOINTER_TO_UINT(place)});
    }
}

/* An alignment would sooner call two like draws changed than swapped, so these are taken out first. Where most values
 * differ, the few that do not may be chance. */
void moves_find_plain(const ItemRun runs[SIDES])
{
    uint64_t one_sided = count_one_sided(runs, exact_of);
    uint64_t calls = (uint64_t)runs[0].count + runs[1].count;
    if (one_sided <= calls / 5) {
        pair_unique(runs, gather_events);
        pair_unique(runs, gather_bare_actions);
    }
    if (count_one_sided(runs, form_of) <= calls / 5) {
        pair_unique(runs, gather_event_forms);
        pair_unique(runs, gather_actions);
        take_calls_along(runs);
    }
    if (one_sided <= 4 + calls / 100)
        pair_unique(runs, gather_calls);
}

/* Two draws side by side, each paired with the other's equal. */
static void uncross(Item *first, Item *second)
{
    Item *early = first->partner, *late = second->partner;
    if (!early || !late || ((first->flags | second->flags) & ITEM_MOVED) || !input_is_event(first) ||
        !input_is_event(second) || first->exact == early->exact || first->exact != late->exact ||
        second->exact != early->exact)
        return;
    first->partner = late;
    late->partner = first;
    second->partner = early;
    early->partner = second;
    first->flags |= ITEM_MOVED;
    late->flags |= ITEM_MOVED;
}

void moves_find_remaining(const ItemRun runs[SIDES])
{
    for (uint32_t i = 1; i < runs[0].count; i++)
        uncross(runs[0].items[i - 1], runs[0].items[i]);
    pair_equal(runs, gather_events);
    pair_equal(runs, gather_distinct_events);
    take_calls_along(runs);
    pair_equal(runs, gather_lone_calls);
    pair_equal(runs, gather_lone_uniforms);
}
