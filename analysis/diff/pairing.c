#include "analysis/diff/pairing.h"

#include "analysis/diff/digest.h"
#include "analysis/diff/moves.h"
#include "analysis/util/align.h"
#include "analysis/util/hash.h"

typedef enum PairingLevel { LEVEL_PASS, LEVEL_EVENT, LEVEL_CALL } PairingLevel;

/* Against ALIGN_GAP: a pair that differs is cheaper than losing both, and two of another shape are dearer than a move.
 * Chunks of one shape are cheaper than losing both even if they share no feature. */
enum { COST_NEW_VALUES = 3, COST_NEW_SHAPE = 16, COST_NEW_COMMAND = 22 };
enum { COST_LIKE_CHUNK = 11, COST_UNLIKE_CHUNK = 19, MOST_FEATURES = 24 };

/* A pass or an event. */
typedef struct CallChunk {
    ItemRun run;
    const void *head; /* chunks pair only if they share it */
    uint64_t shape;   /* of a pass, only that of the call which chose its target */
    uint32_t actions;
    bool repeated; /* another on its side has its shape */
    /* The smallest hashes of its calls, in order: a sample in which nothing is shared by chance. */
    uint32_t features[MOST_FEATURES], feature_count;
} CallChunk;

static ItemRun fresh_run(DiffInput *input, GPtrArray *items)
{
    ItemRun run = {.count = items->len};
    run.items = (Item **)g_ptr_array_free(items, false);
    for (uint32_t i = 0; i < run.count; i++) {
        run.items[i]->partner = NULL;
        run.items[i]->flags &= ~ITEM_MOVED;
    }
    digest_run(input, run);
    return run;
}

ItemRun pairing_run_of_part(DiffInput *input, Part part)
{
    GPtrArray *kept = g_ptr_array_sized_new(input->counts[part] + 1);
    for (uint32_t i = 0; i < input->counts[part]; i++) {
        if (!(input->items[part][i].flags & EFFECT_SKIP))
            g_ptr_array_add(kept, &input->items[part][i]);
    }
    return fresh_run(input, kept);
}

ItemRun pairing_run_of_list(DiffInput *input, const GPtrArray *items)
{
    GPtrArray *kept = g_ptr_array_sized_new(items->len + 1);
    for (guint i = 0; i < items->len; i++) {
        if (!(((Item *)items->pdata[i])->flags & EFFECT_SKIP))
            g_ptr_array_add(kept, items->pdata[i]);
    }
    return fresh_run(input, kept);
}

static bool is_same_number(const Value *a, const Value *b)
{
    return a->kind == VALUE_NUMBER && b->kind == VALUE_NUMBER && a->bits == b->bits;
}

static unsigned call_cost(uint32_t first, uint32_t second, const void *user)
{
    const ItemRun *runs = user;
    const Item *a = runs[0].items[first], *b = runs[1].items[second];
    if (!a->call || !b->call)
        return a->call || b->call ? ALIGN_NEVER : COST_NEW_SHAPE;
    if (a->exact == b->exact)
        return 1;
    if (a->part == PART_SETUP && (g_strcmp0(a->effect->scope, b->effect->scope) != 0 ||
                                  (a->effect->slot != b->effect->slot && ((a->flags | b->flags) & ITEM_DEAD))))
        return ALIGN_NEVER;

    const Command *command = a->call->command;
    if (command->canonical != b->call->command->canonical)
        return a->effect->slot && a->effect->slot == b->effect->slot ? COST_NEW_COMMAND : ALIGN_NEVER;
    unsigned count = command->arguments.field_count, unlike = 0;
    for (uint32_t i = 0; i < count; i++)
        unlike += !is_same_number(&a->call->args[i], &b->call->args[i]);
    return (a->shape == b->shape ? COST_NEW_VALUES : COST_NEW_SHAPE) + 4 * unlike / MAX(count, 1);
}

/* A run of calls with no partners is best a whole event, which begins after an action. */
static bool is_within_event(int side, uint32_t index, const void *user)
{
    const ItemRun *runs = user;
    return index > 0 && !input_is_event(runs[side].items[index - 1]);
}

static void pair_calls(const ItemRun runs[SIDES])
{
    g_autofree uint64_t *keys = g_new(uint64_t, runs[0].count + runs[1].count + 1);
    Alignment alignment = {
        {keys, keys + runs[0].count}, {runs[0].count, runs[1].count}, call_cost, is_within_event, runs};
    for (uint32_t i = 0; i < runs[0].count + runs[1].count; i++)
        keys[i] = i < runs[0].count ? runs[0].items[i]->full : runs[1].items[i - runs[0].count]->full;
    g_autofree uint32_t *partners = align_sequences(&alignment);
    for (uint32_t i = 0; i < runs[0].count; i++) {
        if (partners[i] != ALIGN_NONE) {
            runs[0].items[i]->partner = runs[1].items[partners[i]];
            runs[1].items[partners[i]]->partner = runs[0].items[i];
        }
    }
}

static void add_feature(CallChunk *chunk, uint64_t hash)
{
    uint32_t feature = (uint32_t)(hash ^ (hash >> 32)), at = 0;
    while (at < chunk->feature_count && chunk->features[at] < feature)
        at++;
    if (at == MOST_FEATURES || (at < chunk->feature_count && chunk->features[at] == feature))
        return;
    chunk->feature_count += chunk->feature_count < MOST_FEATURES;
    for (uint32_t i = chunk->feature_count - 1; i > at; i--)
        chunk->features[i] = chunk->features[i - 1];
    chunk->features[at] = feature;
}

/* From 0 if they have the same features to 8 if they share none, judged by the smallest of both. */
static unsigned feature_distance(const CallChunk *a, const CallChunk *b)
{
    unsigned i = 0, j = 0, all = 0;
    for (; i < a->feature_count && j < b->feature_count && all < MOST_FEATURES; all++) {
        uint32_t ours = a->features[i], theirs = b->features[j];
        i += ours <= theirs;
        j += theirs <= ours;
    }
    unsigned shared = i + j - all;
    all = MIN(all + (a->feature_count - i) + (b->feature_count - j), MOST_FEATURES);
    return 8 * (all - shared) / MAX(all, 1);
}

static void cut_into_chunks(ItemRun run, PairingLevel level, GArray *chunks, GArray *keys)
{
    CallChunk chunk = {.run.items = run.items};
    uint64_t key = 0;

    for (uint32_t i = 0; i < run.count; i++) {
        const Item *item = run.items[i];
        key = hash_mix(key, item->full);
        add_feature(&chunk, item->shape);
        if (level == LEVEL_EVENT) {
            add_feature(&chunk, item->exact);
            add_feature(&chunk, item->full);
            chunk.head = input_is_event(item) ? item->call->command->canonical : NULL;
        }
        if (level == LEVEL_EVENT || (!chunk.actions && (item->flags & EFFECT_PASS)))
            chunk.shape = hash_mix(level == LEVEL_EVENT ? chunk.shape : 0, item->shape);
        chunk.actions += input_is_event(item);
        chunk.run.count++;
        if (i + 1 == run.count ||
            (chunk.actions && (level == LEVEL_EVENT || (run.items[i + 1]->flags & EFFECT_PASS)))) {
            g_array_append_val(chunks, chunk);
            g_array_append_val(keys, key);
            chunk = (CallChunk){.run.items = run.items + i + 1};
            key = 0;
        }
    }
}

static void find_repeated(GArray *chunks)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint i = 0; i < chunks->len; i++) {
        CallChunk *chunk = &g_array_index(chunks, CallChunk, i), *earlier = g_hash_table_lookup(seen, &chunk->shape);
        if (earlier)
            earlier->repeated = chunk->repeated = true;
        else
            g_hash_table_insert(seen, &chunk->shape, chunk);
    }
}

static unsigned chunk_cost(uint32_t first, uint32_t second, const void *user)
{
    GArray *const *chunks = user;
    const CallChunk *a = &g_array_index(chunks[0], CallChunk, first), *b = &g_array_index(chunks[1], CallChunk, second);
    if (a->head != b->head)
        return ALIGN_NEVER;
    return (a->shape == b->shape ? COST_LIKE_CHUNK : COST_UNLIKE_CHUNK) + feature_distance(a, b);
}

static bool is_alike(GArray *const chunks[SIDES], const uint32_t *partners, uint32_t i, uint32_t j)
{
    return j != ALIGN_NONE && partners[i] == j &&
           g_array_index(chunks[0], CallChunk, i).shape == g_array_index(chunks[1], CallChunk, j).shape;
}

static bool is_certain(const Alignment *alignment, const uint32_t *partners, uint32_t i)
{
    GArray *const *chunks = alignment->user;
    uint32_t j = partners[i];
    if (!is_alike(chunks, partners, i, j))
        return false;
    bool before = i > 0 ? is_alike(chunks, partners, i - 1, j - 1) : j == 0;
    bool after = i + 1 < chunks[0]->len ? is_alike(chunks, partners, i + 1, j + 1) : j + 1 == chunks[1]->len;
    const CallChunk *a = &g_array_index(chunks[0], CallChunk, i), *b = &g_array_index(chunks[1], CallChunk, j);
    return (before && after) || (!a->repeated && !b->repeated && a->actions == b->actions) ||
           alignment->keys[0][i] == alignment->keys[1][j];
}

static bool pair_if_same(const ItemRun runs[SIDES])
{
    if (runs[0].count != runs[1].count)
        return false;
    for (uint32_t i = 0; i < runs[0].count; i++) {
        if (runs[0].items[i]->full != runs[1].items[i]->full)
            return false;
    }
    for (uint32_t i = 0; i < runs[0].count; i++) {
        runs[0].items[i]->partner = runs[1].items[i];
        runs[1].items[i]->partner = runs[0].items[i];
    }
    return true;
}

static void pair_level(const ItemRun runs[SIDES], PairingLevel level)
{
    if (!runs[0].count || !runs[1].count || pair_if_same(runs))
        return;
    if (level == LEVEL_CALL) {
        pair_calls(runs);
        return;
    }

    GArray *chunks[SIDES], *keys[SIDES];
    Alignment alignment = {.cost = chunk_cost, .user = chunks};
    for (int side = 0; side < SIDES; side++) {
        chunks[side] = g_array_new(false, false, sizeof(CallChunk));
        keys[side] = g_array_new(false, false, sizeof(uint64_t));
        cut_into_chunks(runs[side], level, chunks[side], keys[side]);
        find_repeated(chunks[side]);
        alignment.keys[side] = (const uint64_t *)(void *)keys[side]->data;
        alignment.counts[side] = keys[side]->len;
    }
    g_autofree uint32_t *partners = align_sequences(&alignment);

    ItemRun rest[SIDES] = {runs[0], runs[1]};
    for (uint32_t i = 0; i < chunks[0]->len; i++) {
        if (!is_certain(&alignment, partners, i))
            continue;
        ItemRun settled[SIDES] = {g_array_index(chunks[0], CallChunk, i).run,
                                  g_array_index(chunks[1], CallChunk, partners[i]).run};
        ItemRun unsettled[SIDES];
        for (int side = 0; side < SIDES; side++) {
            unsettled[side] = (ItemRun){rest[side].items, (uint32_t)(settled[side].items - rest[side].items)};
            rest[side].items += unsettled[side].count + settled[side].count;
            rest[side].count -= unsettled[side].count + settled[side].count;
        }
        pair_level(unsettled, level + 1);
        pair_level(settled, level + 1);
    }
    pair_level(rest, level + 1);
    for (int side = 0; side < SIDES; side++) {
        g_array_unref(chunks[side]);
        g_array_unref(keys[side]);
    }
}

void pairing_frames(const ItemRun runs[SIDES])
{
    moves_find_plain(runs);
    ItemRun staying[SIDES];
    for (int side = 0; side < SIDES; side++) {
        staying[side] = (ItemRun){g_new(Item *, runs[side].count + 1), 0};
        for (uint32_t i = 0; i < runs[side].count; i++) {
            if (!runs[side].items[i]->partner)
                staying[side].items[staying[side].count++] = runs[side].items[i];
        }
    }
    pair_level(staying, LEVEL_PASS);
    moves_find_remaining(runs);
    g_free(staying[0].items);
    g_free(staying[1].items);
}

void pairing_states(const ItemRun runs[SIDES])
{
    pair_level(runs, LEVEL_CALL);
    moves_find_remaining(runs);
}
