/* Vulkan as the diff needs it: which bytes each draw reads, through its pipeline and descriptors, once it is submitted.
 * common/model/vulkan/analysis.rules says which step a command takes. */
#pragma once

#include "analysis/diff/reading.h"
#include "common/model/vulkan_model.h"

#define VULKAN_CLASS(name) (&vulkan_api.classes[CLASS_##name])

enum { BIND_POINTS = 2, MOST_SETS = 32 };

typedef struct State State;

/* The latest write to the first descriptor of a binding of buffers. A set's list has one for each such binding, and
 * is shared and never changed. */
typedef struct Descriptor {
    const struct Descriptor *next;
    uint64_t binding;
    const Value *write;
} Descriptor;

typedef struct BoundSet {
    const State *set;
    Item *item;
    uint32_t first_offset; /* its first among the call's dynamic offsets */
} BoundSet;

typedef struct Bindings {
    const State *pipeline;
    BoundSet sets[MOST_SETS];
} Bindings;

/* A recorded call that takes effect at the submit. */
typedef struct Deferred {
    Item *item;
    const Bindings *bindings; /* of a draw or a dispatch */
} Deferred;

/* What is followed of one object; each class uses a part. */
struct State {
    const Value *info; /* that it was made with; for a set, its layout's */
    GPtrArray *blocks; /* of a module or a pipeline */
    bool sure;         /* that it has no others */
    const Descriptor *descriptors;
    const Bindings *bindings[BIND_POINTS]; /* of a command buffer, as are the rest; replaced, and never changed */
    GArray *deferred;
    GPtrArray *pushed; /* the push constants that no draw has used yet */
};

typedef struct Study {
    Reading *reading;
    GPtrArray *states;
    bool lost; /* descriptors were copied, or bound by a command that is not followed */
} Study;

void vulkan_study(Reading *reading);

/* Null gets a state of its own, which nothing else sees. */
State *vulkan_study_state(Study *study, const Object *object);
/* An ObjectVisitor, of a Reading: if it is a buffer, it is read in a way that is not followed. */
void vulkan_study_expose(Object *object, unsigned flags, void *reading);

/* The steps of bindings.c. */
void vulkan_bindings_allocate_set(Study *study, Item *item);
void vulkan_bindings_update_sets(Study *study, Item *item);
void vulkan_bindings_push_set(Study *study, Item *item);
void vulkan_bindings_bind_pipeline(Study *study, Item *item);
void vulkan_bindings_bind_sets(Study *study, Item *item);
/* Reports the blocks that a draw or a dispatch reads, as it is submitted. */
void vulkan_bindings_read(Study *study, const Deferred *deferred);

/* The elements of an array, or the one structure that stands in its place. */
static inline uint32_t count_of(const Value *list)
{
    return !list ? 0 : list->kind == VALUE_LIST ? list->count : list->kind == VALUE_STRUCT;
}

static inline Value *item_of(Value *list, uint32_t index)
{
    return list->kind == VALUE_LIST ? &list->items[index] : list;
}

static inline uint64_t field_of(const Value *structure, FieldId name)
{
    return value_bits(value_member(structure, name));
}

static inline uint64_t number(const Study *study, const Item *item, FieldId name)
{
    return reading_number(study->reading, call_arg(item->call, name));
}
