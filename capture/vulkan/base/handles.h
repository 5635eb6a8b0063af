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
    _Atomic(HandleSlot *) slots; /* these two are atomic for handles_prefetch() alone */
    _Atomic size_t capacity;
    _Atomic size_t claimed;
} Handles;

static inline size_t handles_home(const Handles *table, uint64_t handle)
{
    return (size_t)(handle * UINT64_C(0x9e3779b97f4a7c15) >> 32) & (table->capacity - 1);
}

/* A search for it will follow. This may be called during a rebuild. */
static inline void handles_prefetch(const Handles *table, uint64_t handle)
{
    __builtin_prefetch((const void *)((uintptr_t)table->slots + handles_home(table, handle) * sizeof(HandleSlot)));
}

/* The handle's slot, or null if it has none. */
static inline HandleSlot *handles_slot(const Handles *table, uint64_t handle)
{
    HandleSlot *slots = table->slots;
    for (size_t at = handles_home(table, handle); slots; at = (at + 1) & (table->capacity - 1)) {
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
