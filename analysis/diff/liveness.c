#include "analysis/diff/liveness.h"

#include "analysis/reader/arguments.h"
#include "analysis/util/hash.h"

enum { MOST_OVERWRITES = 16 };

typedef struct LiveSearch {
    DiffInput *input;
    GPtrArray *waiting; /* ObjectInfo */
    bool *queued;       /* by Object.index */
} LiveSearch;

static void enqueue(Object *object, G_GNUC_UNUSED unsigned flags, void *user)
{
    const LiveSearch *search = user;
    object = object->parent ? object->parent : object;
    if (!search->queued[object->index])
        g_ptr_array_add(search->waiting, input_object(search->input, object));
    search->queued[object->index] = true;
}

static void enqueue_named(LiveSearch *search, const GPtrArray *items)
{
    for (guint i = 0; i < items->len; i++) {
        if (!(((Item *)items->pdata[i])->flags & ITEM_DEAD))
            arguments_visit_objects(((Item *)items->pdata[i])->call, enqueue, search);
    }
}

static void make_live(LiveSearch *search)
{
    for (guint i = 0; i < search->waiting->len; i++) {
        ObjectInfo *info = search->waiting->pdata[i];
        info->live = true;
        enqueue_named(search, info->items);
    }
    g_ptr_array_set_size(search->waiting, 0);
}

static void mark_dead(Item *item)
{
    if (item && !(item->flags & EFFECT_NEEDED) && !item->statement->unread)
        item->flags |= ITEM_DEAD;
}

static void replace(DiffInput *input, GHashTable *slots, Item *item)
{
    ObjectInfo *owner = input_object(input, item->effect->owner);
    if (owner->live)
        return;
    Item *earlier = item->effect->slot
                        ? g_hash_table_lookup(slots, &(uint64_t){hash_pointer(item->effect->slot, item->effect->owner)})
                        : NULL;
    if (earlier && (earlier->flags & ~item->flags & EFFECT_ALLOCATES)) {
        earlier->flags |= ITEM_HAS_MASKED;
        g_hash_table_add(input->masked, &earlier->call->args[earlier->call->command->parameter_count - 1]);
    } else {
        mark_dead(earlier);
    }
    if (item->effect->size && (item->flags & EFFECT_CONTENTS) && g_slist_length(owner->overwrites) < MOST_OVERWRITES)
        owner->overwrites = g_slist_prepend(owner->overwrites, item);
    for (guint i = 0; (item->flags & EFFECT_REDEFINES) && i < owner->items->len; i++) {
        if (((Item *)owner->items->pdata[i])->flags & EFFECT_CONTENTS)
            mark_dead(owner->items->pdata[i]);
    }
}

static void note_named(Object *object, G_GNUC_UNUSED unsigned flags, void *user)
{
    const void *const *context = user;
    const Object *owner = context[1];
    object = object->parent ? object->parent : object;
    input_object(context[0], object)->named |= !owner || (object != owner && object != owner->parent);
}

/* To set a default is the same as to make no call, unless it undoes an earlier one or cannot be read. */
static void fill_slot(GHashTable *slots, Item *item)
{
    uint64_t key = hash_pointer(item->effect->slot, item->effect->owner);
    const Item *earlier = g_hash_table_lookup(slots, &key);
    if (item->statement->unread || (earlier && !(earlier->flags & EFFECT_DEFAULT)))
        item->flags &= ~EFFECT_DEFAULT;
    g_hash_table_insert(slots, g_memdup2(&key, sizeof key), item);
}

static GHashTable *index_setup(DiffInput *input)
{
    GHashTable *slots = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    for (Part part = PART_SETUP; part <= PART_FRAME; part++) {
        for (Item *item = input->items[part]; item < input->items[part] + input->counts[part]; item++) {
            if (item->flags & EFFECT_SKIP)
                continue;
            arguments_visit_objects(item->call, note_named,
                                    (const void *[]){input, part == PART_SETUP ? item->effect->owner : NULL});
            if (part == PART_SETUP && (item->flags & EFFECT_IDLE))
                mark_dead(item);
            if (part == PART_SETUP && item->effect->slot && item->effect->owner)
                fill_slot(slots, item);
        }
    }
    return slots;
}

void liveness_find(DiffInput *input)
{
    guint count = input->source->objects->len;
    g_autoptr(GHashTable) slots = index_setup(input);
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    g_autofree bool *queued = g_new0(bool, count + 1);
    LiveSearch search = {input, waiting, queued};
    enqueue_named(&search, input->ownerless);
    for (guint i = 0; i < count; i++) {
        if (input->objects[i].effects->root)
            enqueue(input->objects[i].object, 0, &search);
    }

    for (uint32_t i = 0; i < input->counts[PART_FRAME]; i++) {
        Item *item = &input->items[PART_FRAME][i];
        arguments_visit_objects(item->call, enqueue, &search);
        if (item->effect->owner)
            enqueue(item->effect->owner, 0, &search);
        if ((item->flags & EFFECT_READS) || item->statement->unread)
            make_live(&search);
        else if (item->effect->owner && !item->statement->conditional)
            replace(input, slots, item);
    }

    /* What nothing names was put there by hand, or its use was taken out; either way it is compared. */
    for (guint i = 0; i < count; i++) {
        if (!input->objects[i].named)
            enqueue(input->objects[i].object, 0, &search);
    }
    make_live(&search);
}

bool liveness_is_live(const DiffInput *input, const ObjectInfo *info)
{
    return info->object->parent ? input_object(input, info->object->parent)->live : info->live;
}

bool liveness_is_overwritten(const ObjectInfo *buffer, uint64_t offset)
{
    for (const GSList *link = buffer ? buffer->overwrites : NULL; link; link = link->next) {
        const Item *write = link->data;
        if (offset >= write->effect->offset && offset - write->effect->offset < write->effect->size)
            return true;
    }
    return false;
}
