/* A hash table from handles to pointers that threads can search and change at once, each for handles of its own.
 *
 * A handle keeps its slot when its value is removed, since drivers give it out again. So no entry ever moves, but in
 * handles_rebuild(). That and handles_finish() need the table to themselves. A zeroed table is empty. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct HandleSlot {
    _Atomic uint64_t handle;
    _Atomic(void *) value;
} HandleSlot;

typedef struct Handles {
    HandleSlot *slots;
    size_t capacity;
    _Atomic size_t claimed;
} Handles;

/* Most handles are addresses, and objects that are made together are used together. So the first slot to try keeps the
 * handles' order, which the processor's prefetcher can follow. Only the steps from there are hashed. */
static inline size_t handles_home(const Handles *table, uint64_t handle)
{
    return (size_t)(handle >> 6) & (table->capacity - 1);
}

static inline size_t handles_step(const Handles *table, uint64_t handle, size_t at)
{
    return (at + (size_t)(handle * UINT64_C(0x9e3779b97f4a7c15) >> 32 | 1)) & (table->capacity - 1);
}

/* The handle's slot, or null if it has none. */
static inline HandleSlot *handles_slot(const Handles *table, uint64_t handle)
{
    HandleSlot *slots = table->slots;
    for (size_t at = handles_home(table, handle); slots; at = handles_step(table, handle, at)) {
        uint64_t found = atomic_load_explicit(&slots[at].handle, memory_order_relaxed);
        if (!found)
            break;
        if (found == handle)
            return &slots[at];
    }
    return NULL;
}

/* The slot may be null. */
static inline void *handles_value(HandleSlot *slot)
{
    return slot ? atomic_load_explicit(&slot->value, memory_order_acquire) : NULL;
}

static inline void *handles_get(const Handles *table, uint64_t handle)
{
    return handles_value(handles_slot(table, handle));
}

/* A null value removes. */
static inline void handles_set(HandleSlot *slot, void *value)
{
    atomic_store_explicit(&slot->value, value, memory_order_release);
}

/* Gives the handle a slot, if it has none. Null if the table must be rebuilt first. */
HandleSlot *handles_claim(Handles *table, uint64_t handle);
/* Drops the slots that have no value, and makes room. False if memory is out. */
bool handles_rebuild(Handles *table);
/* Visits the values, from a cursor of 0 to null. They may be removed meanwhile. */
void *handles_next(const Handles *table, size_t *cursor);
void handles_finish(Handles *table);
