/* The order of the set-up, where it matters.
 *
 * Each object's set-up is compared apart, so that objects may come in any order. That would hide a call which was moved
 * past one of another object that it relies on: a use before the creation, a link before the compilation. So each side
 * lists the latest such call for each of its own, and the other side must have the two in the same order. */
#include "analysis/api/dialect.h"
#include "analysis/diff/comparison.h"

typedef struct Reliance {
    Item *item, *earlier;
} Reliance;

typedef struct Walk {
    Reading *reading;
    Item *item;
    Item **creations, **definitions; /* by Object.index: the first to make it, and the latest that a use relies on */
} Walk;

void order_init(Reading *reading)
{
    reading->reliances = g_array_new(false, false, sizeof(Reliance));
}

void order_rely(Reading *reading, Item *item, Item *earlier)
{
    if (earlier && earlier != item && item->part == PART_SETUP)
        g_array_append_vals(reading->reliances, &(Reliance){item, earlier}, 1);
}

static void note_creation(Object *object, unsigned flags, void *user)
{
    const Walk *walk = user;
    if ((flags & (ROLE_OUTPUT | ROLE_RESULT)) && !walk->creations[object->index])
        walk->creations[object->index] = walk->item;
}

static void note_use(Object *object, unsigned flags, void *user)
{
    const Walk *walk = user;
    order_rely(walk->reading, walk->item, walk->definitions[object->index]);
    if (flags & (ROLE_OUTPUT | ROLE_RESULT | ROLE_DESTROYS))
        walk->definitions[object->index] = walk->item;
    /* The variable is still null here, so a bind does not select the owner that it seems to. */
    if (walk->creations[object->index] && walk->creations[object->index] > walk->item)
        walk->item->flags = (walk->item->flags & ~(ITEM_SKIP | ITEM_IDLE)) | ITEM_NEEDED;
}

void order_find(Reading *reading)
{
    guint count = reading->source->objects->len;
    g_autofree Item **creations = g_new0(Item *, count + 1), **definitions = g_new0(Item *, count + 1);
    Walk walk = {reading, NULL, creations, definitions};
    Item *first = reading->items[PART_SETUP], *end = first + reading->counts[PART_SETUP], *action = NULL;
    for (walk.item = first; walk.item < end; walk.item++)
        item_visit_objects(walk.item, note_creation, &walk);

    unsigned state = 0;
    for (Item *item = first; item < end; item++) {
        walk.item = item;
        item_visit_objects(item, note_use, &walk);
        if ((item->flags & ITEM_DEFINES) && item->owner)
            definitions[item->owner->index] = item;
        /* An action may read or write anything, so nothing may pass it. */
        order_rely(reading, item, action);
        action = item->call && dialect_is_event(reading->api, item->call, &state) ? item : action;
    }
}

static bool is_in_both(const Reading *reading, const Item *item)
{
    return !(item->flags & ITEM_SKIP) && item->partner && item->exact == item->partner->exact &&
           !(item->flags & item->partner->flags & ITEM_DEAD) &&
           (!item->owner || liveness_is_live(reading, reading_facts(reading, item->owner)));
}

void order_compare(Comparison *comparison)
{
    for (int side = 0; side < SIDES; side++) {
        const Reading *reading = &comparison->sides[side];
        for (guint i = 0; i < reading->reliances->len; i++) {
            const Reliance *reliance = &g_array_index(reading->reliances, Reliance, i);
            Item *item = reliance->item, *earlier = reliance->earlier;
            if (!is_in_both(reading, item) || !is_in_both(reading, earlier) || earlier->partner < item->partner ||
                ((item->flags | earlier->flags) & ITEM_MOVED))
                continue;
            earlier->flags |= ITEM_MOVED;
            earlier->partner->flags |= ITEM_MOVED;
            changes_from_move(comparison, side ? earlier->partner : earlier);
        }
    }
}
