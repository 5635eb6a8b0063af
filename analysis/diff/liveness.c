/* Initial state that cannot matter. Much of a set-up is what the frame before left behind, and the frame replaces it
 * before anything reads it: a matrix, a uniform, a streamed buffer. That is no change, and nor is an object that only
 * such state names.
 *
 * A call that reads is taken to read all of every object that the frame has named so far, and all that those name. */
#include "analysis/diff/comparison.h"
#include "analysis/util/hash.h"

enum { MOST_OVERWRITES = 16 };

typedef struct Spread {
    Reading *reading;
    GPtrArray *waiting; /* Facts */
    bool *queued;       /* by Object.index */
} Spread;

static void enqueue(Object *object, G_GNUC_UNUSED unsigned flags, void *user)
{
    const Spread *spread = user;
    object = object->parent ? object->parent : object;
    if (!spread->queued[object->index])
        g_ptr_array_add(spread->waiting, reading_facts(spread->reading, object));
    spread->queued[object->index] = true;
}

static void enqueue_named(Spread *spread, const GPtrArray *items)
{
    for (guint i = 0; i < items->len; i++) {
        if (!(((Item *)items->pdata[i])->flags & ITEM_DEAD))
            item_visit_objects(items->pdata[i], enqueue, spread);
    }
}

static void make_live(Spread *spread)
{
    for (guint i = 0; i < spread->waiting->len; i++) {
        Facts *facts = spread->waiting->pdata[i];
        facts->live = true;
        enqueue_named(spread, facts->items);
    }
    g_ptr_array_set_size(spread->waiting, 0);
}

static void mark_dead(Item *item)
{
    if (item && !(item->flags & ITEM_NEEDED) && !item->statement->unread)
        item->flags |= ITEM_DEAD;
}

static void replace(Reading *reading, GHashTable *slots, Item *item)
{
    Facts *owner = reading_facts(reading, item->owner);
    if (owner->live)
        return;
    Item *earlier = item->slot ? g_hash_table_lookup(slots, &(uint64_t){hash_pointer(item->slot, item->owner)}) : NULL;
    if (earlier && (earlier->flags & ~item->flags & ITEM_ALLOCATES)) {
        earlier->flags |= ITEM_HAS_MOOT;
        g_hash_table_add(reading->moot, &earlier->call->args[earlier->call->command->parameter_count - 1]);
    } else {
        mark_dead(earlier);
    }
    if (item->size && (item->flags & ITEM_CONTENTS) && g_slist_length(owner->overwrites) < MOST_OVERWRITES)
        owner->overwrites = g_slist_prepend(owner->overwrites, item);
    for (guint i = 0; (item->flags & ITEM_REDEFINES) && i < owner->items->len; i++) {
        if (((Item *)owner->items->pdata[i])->flags & ITEM_CONTENTS)
            mark_dead(owner->items->pdata[i]);
    }
}

static void note_named(Object *object, G_GNUC_UNUSED unsigned flags, void *user)
{
    const void *const *context = user;
    const Object *owner = context[1];
    object = object->parent ? object->parent : object;
    reading_facts(context[0], object)->named |= !owner || (object != owner && object != owner->parent);
}

/* To set a default is the same as to make no call, unless it undoes an earlier one or cannot be read. */
static void fill_slot(GHashTable *slots, Item *item)
{
    uint64_t key = hash_pointer(item->slot, item->owner);
    const Item *earlier = g_hash_table_lookup(slots, &key);
    if (item->statement->unread || (earlier && !(earlier->flags & ITEM_DEFAULT)))
        item->flags &= ~ITEM_DEFAULT;
    g_hash_table_insert(slots, g_memdup2(&key, sizeof key), item);
}

static GHashTable *survey_setup(Reading *reading)
{
    GHashTable *slots = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    for (Part part = PART_SETUP; part <= PART_FRAME; part++) {
        for (Item *item = reading->items[part]; item < reading->items[part] + reading->counts[part]; item++) {
            if (item->flags & ITEM_SKIP)
                continue;
            item_visit_objects(item, note_named, (const void *[]){reading, part == PART_SETUP ? item->owner : NULL});
            if (part == PART_SETUP && (item->flags & ITEM_IDLE))
                mark_dead(item);
            if (part == PART_SETUP && item->slot && item->owner)
                fill_slot(slots, item);
        }
    }
    return slots;
}

void liveness_find(Reading *reading)
{
    guint count = reading->source->objects->len;
    g_autoptr(GHashTable) slots = survey_setup(reading);
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    g_autofree bool *queued = g_new0(bool, count + 1);
    Spread spread = {reading, waiting, queued};
    enqueue_named(&spread, reading->ownerless);
    for (guint i = 0; i < count; i++) {
        if (reading->facts[i].root)
            enqueue(reading->facts[i].object, 0, &spread);
    }

    for (uint32_t i = 0; i < reading->counts[PART_FRAME]; i++) {
        Item *item = &reading->items[PART_FRAME][i];
        item_visit_objects(item, enqueue, &spread);
        if (item->owner)
            enqueue(item->owner, 0, &spread);
        if ((item->flags & ITEM_READS) || item->statement->unread)
            make_live(&spread);
        else if (item->owner && !item->statement->conditional)
            replace(reading, slots, item);
    }

    /* What nothing names was put there by hand, or its use was taken out; either way it is compared. */
    for (guint i = 0; i < count; i++) {
        if (!reading->facts[i].named)
            enqueue(reading->facts[i].object, 0, &spread);
    }
    make_live(&spread);
}

bool liveness_is_live(const Reading *reading, const Facts *facts)
{
    return facts->object->parent ? reading_facts(reading, facts->object->parent)->live : facts->live;
}

bool liveness_is_overwritten(const Facts *buffer, uint64_t offset)
{
    for (const GSList *link = buffer ? buffer->overwrites : NULL; link; link = link->next) {
        const Item *write = link->data;
        if (offset >= write->offset && offset - write->offset < write->size)
            return true;
    }
    return false;
}
