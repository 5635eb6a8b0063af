#include "analysis/diff/reset.h"

#include "analysis/diff/digest.h"

static guint hash_place(gconstpointer item)
{
    const Place *place = &((const Item *)item)->statement->place;
    return g_str_hash(place->file) + place->begin;
}

static gboolean equal_places(gconstpointer left, gconstpointer right)
{
    const Item *a = left, *b = right;
    return a->statement->place.begin == b->statement->place.begin &&
           g_str_equal(a->statement->place.file, b->statement->place.file);
}

/* Without the call's effects, which are not known in the reset. */
static uint64_t hash_call(const DiffInput *input, const Item *item)
{
    const Value call = {.kind = VALUE_CALL, .call = item->call};
    return item->call ? digest_value(input, &(Item){0}, &call, DEPTH_EXACT) : 0;
}

void reset_skip_repeats(DiffInput *input)
{
    g_autoptr(GHashTable) setup = g_hash_table_new(hash_place, equal_places);
    g_autoptr(GHashTable) calls = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (uint32_t i = 0; i < input->counts[PART_SETUP]; i++) {
        Item *item = &input->items[PART_SETUP][i];
        item->exact = hash_call(input, item);
        g_hash_table_add(setup, item);
        g_hash_table_add(calls, &item->exact);
    }
    for (uint32_t i = 0; i < input->counts[PART_RESET]; i++) {
        Item *item = &input->items[PART_RESET][i];
        const Item *original = g_hash_table_lookup(setup, item);
        /* A function that both call may have been written out in each. */
        bool copied =
            item->call && !item->statement->unread && g_hash_table_contains(calls, &(uint64_t){hash_call(input, item)});
        if (original || copied || (item->call && (item->call->command->traits & TRAIT_pseudo)))
            item->flags |= EFFECT_SKIP;
        if (original && original->effect->owner)
            input_object(input, original->effect->owner)->effects->rewritten = true;
    }
}
