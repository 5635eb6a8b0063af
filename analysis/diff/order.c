#include "analysis/diff/order.h"

#include "analysis/diff/changes.h"
#include "analysis/diff/liveness.h"
#include "analysis/reader/arguments.h"

typedef struct OrderWalk {
    DiffInput *input;
    Item *item;
    Item **creations, **definitions; /* by Object.index: the first to make it, and the latest that a use relies on */
} OrderWalk;

static void depend(DiffInput *input, const Item *later, const Item *earlier)
{
    effects_add_dependency(&input->effects, later->statement, earlier ? earlier->statement : NULL);
}

static void note_creation(Object *object, unsigned flags, void *user)
{
    const OrderWalk *walk = user;
    if ((flags & (ROLE_OUTPUT | ROLE_RESULT)) && !walk->creations[object->index])
        walk->creations[object->index] = walk->item;
}

static void note_use(Object *object, unsigned flags, void *user)
{
    const OrderWalk *walk = user;
    depend(walk->input, walk->item, walk->definitions[object->index]);
    if (flags & (ROLE_OUTPUT | ROLE_RESULT | ROLE_DESTROYS))
        walk->definitions[object->index] = walk->item;
    /* The variable is still null here, so a bind does not select the owner that it seems to. */
    if (walk->creations[object->index] && walk->creations[object->index] > walk->item)
        walk->item->flags = (walk->item->flags & ~(EFFECT_SKIP | EFFECT_IDLE)) | EFFECT_NEEDED;
}

void order_find(DiffInput *input)
{
    guint count = input->source->objects->len;
    g_autofree Item **creations = g_new0(Item *, count + 1), **definitions = g_new0(Item *, count + 1);
    OrderWalk walk = {input, NULL, creations, definitions};
    Item *first = input->items[PART_SETUP], *end = first + input->counts[PART_SETUP], *action = NULL;
    for (walk.item = first; walk.item < end; walk.item++)
        arguments_visit_objects(walk.item->call, note_creation, &walk);

    for (Item *item = first; item < end; item++) {
        walk.item = item;
        arguments_visit_objects(item->call, note_use, &walk);
        if ((item->flags & EFFECT_DEFINES) && item->effect->owner)
            definitions[item->effect->owner->index] = item;
        /* An action may read or write anything, so nothing may pass it. */
        depend(input, item, action);
        action = item->statement->acts ? item : action;
    }
}

static bool is_in_both(const DiffInput *input, const Item *item)
{
    return !(item->flags & EFFECT_SKIP) && item->partner && item->exact == item->partner->exact &&
           !(item->flags & item->partner->flags & ITEM_DEAD) &&
           (!item->effect->owner || liveness_is_live(input, input_object(input, item->effect->owner)));
}

void order_compare(Comparison *comparison)
{
    for (int side = 0; side < SIDES; side++) {
        const DiffInput *input = &comparison->sides[side];
        for (guint i = 0; i < input->effects.dependencies->len; i++) {
            const CallDependency *dependency = &g_array_index(input->effects.dependencies, CallDependency, i);
            Item *item = input_item(input, dependency->later), *earlier = input_item(input, dependency->earlier);
            if (!is_in_both(input, item) || !is_in_both(input, earlier) || earlier->partner < item->partner ||
                ((item->flags | earlier->flags) & ITEM_MOVED))
                continue;
            earlier->flags |= ITEM_MOVED;
            earlier->partner->flags |= ITEM_MOVED;
            changes_from_move(comparison, side ? earlier->partner : earlier);
        }
    }
}
