/* One of the two projects of a diff: its calls and objects, each with its effects and with room for what the stages of
 * the comparison find. A field's comment names the stage that sets it. One thread. */
#pragma once

#include "analysis/tracking/effects.h"

enum { SIDES = 2 };

typedef struct Item Item;
typedef struct ObjectInfo ObjectInfo;
typedef struct BlockView BlockView;

/* These share Item.flags with EffectFlag. */
enum ItemFlag {
    ITEM_DEAD = EFFECT_FLAGS_END << 0,       /* initial state that the frame replaces before anything reads it */
    ITEM_HAS_MASKED = EFFECT_FLAGS_END << 1, /* some of its values are in DiffInput.masked */
    ITEM_MOVED = EFFECT_FLAGS_END << 2,      /* its partner is out of order */
};

/* A statement, as it is compared. */
struct Item {
    const Statement *statement;
    Call *call; /* the statement's */
    Part part;
    const CallEffect *effect;
    unsigned flags; /* begin as the effect's */
    uint32_t event; /* that it is, or leads up to */

    BlockView *views;            /* buffers: what an action reads through blocks */
    uint64_t shape, form, exact; /* digest: its hash at each depth */
    uint64_t full;               /* digest: `exact` and the views */
    Item *partner;               /* pairing: the same call in the other project */
};

/* The bytes of a block as one action finds them. */
struct BlockView {
    BlockView *next;
    const Block *block;
    ObjectInfo *buffer;
    uint64_t offset, size, hash;
    const uint8_t *bytes;
    const Item *writer; /* the last to write any of them; may be null */
};

struct ObjectInfo {
    Object *object;
    ObjectEffects *effects;
    GPtrArray *items; /* Item: its set-up */

    ObjectInfo *partner; /* match: the same object in the other project */
    uint64_t key;        /* match: stands for it in hashes */
    bool named;          /* liveness: by a call that is not its own */
    bool live;           /* liveness: the frame may read it */
    GSList *overwrites;  /* liveness: Item: the frame's first writes to a buffer, before anything could read it */
    struct SimulatedBuffer *simulated; /* buffers */
    GArray *explained;                 /* data: a bool for each byte of a buffer; null if none is set */
};

/* Items of one project, in order. */
typedef struct ItemRun {
    Item **items;
    uint32_t count;
} ItemRun;

typedef struct DiffInput {
    Arena arena;
    Source *source;
    const Api *api;
    Effects effects;
    Item *items[PART_COUNT];
    uint32_t counts[PART_COUNT];
    ObjectInfo *objects;  /* by Object.index */
    GPtrArray *ownerless; /* Item: the set-up's that belong to no object */
    GHashTable *masked;   /* a set of Value: arguments that are not compared, since their effect is */
    GHashTable *asset_hashes;
} DiffInput;

/* Reads and checks every asset, and finds the calls' effects. Fails for a damaged asset. The input must then stay where
 * it is. */
bool input_init(DiffInput *input, Source *source, GError **error);
/* Fills `ownerless` and each object's `items` with the set-up's items that do not have EFFECT_SKIP. */
void input_sort_setup(DiffInput *input);
/* Accepts a zeroed DiffInput, and one that failed. */
void input_finish(DiffInput *input);

/* Of its bytes; of a shader, leaves out its layout and comments. */
uint64_t input_asset_hash(const DiffInput *input, const Asset *asset);

static inline ObjectInfo *input_object(const DiffInput *input, const Object *object)
{
    return &input->objects[object->index];
}

/* The object that a VALUE_OBJECT of the item's call stands for. A pointer into a mapped buffer stands for the buffer.
 */
static inline Object *input_meant(const Item *item, const Value *value)
{
    return item->flags & EFFECT_MAPPED ? item->effect->owner : value->object;
}

static inline Item *input_item(const DiffInput *input, const Statement *statement)
{
    return &input->items[statement->part][source_index(input->source, statement)];
}

static inline bool input_is_event(const Item *item)
{
    return item->statement->event != 0;
}
