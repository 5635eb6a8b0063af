#include "capture/vulkan/base/handles.h"

#include <stdlib.h>

/* Up to the second size a table doubles even if few handles are alive, so that it comes to hold all that recur. */
enum { FIRST_CAPACITY = 8, ROOMY_CAPACITY = 1024 };

HandleSlot *handles_claim(Handles *table, uint64_t handle)
{
    if (atomic_fetch_add_explicit(&table->claimed, 1, memory_order_relaxed) >= table->capacity / 2)
        return NULL;
    for (size_t at = handles_home(table, handle);; at = handles_step(table, handle, at)) {
        uint64_t found = atomic_load_explicit(&table->slots[at].handle, memory_order_relaxed);
        if ((!found && atomic_compare_exchange_strong(&table->slots[at].handle, &found, handle)) || found == handle)
            return &table->slots[at];
    }
}

bool handles_rebuild(Handles *table)
{
    size_t alive = 0, capacity = FIRST_CAPACITY;
    for (size_t cursor = 0; handles_next(table, &cursor);)
        alive++;
    while (capacity < 4 * alive || (capacity <= table->capacity && capacity < ROOMY_CAPACITY))
        capacity *= 2;
    Handles larger = {.slots = calloc(capacity, sizeof(HandleSlot)), .capacity = capacity};
    if (!larger.slots)
        return false;
    size_t cursor = 0;
    for (void *value; (value = handles_next(table, &cursor));)
        handles_set(handles_claim(&larger, table->slots[cursor - 1].handle), value);
    free(table->slots);
    table->slots = larger.slots;
    table->capacity = capacity;
    table->claimed = alive;
    return true;
}

void *handles_next(const Handles *table, size_t *cursor)
{
    void *value = NULL;
    while (!value && *cursor < table->capacity)
        value = handles_value(&table->slots[(*cursor)++]);
    return value;
}

void handles_finish(Handles *table)
{
    free(table->slots);
    table->slots = NULL;
    table->capacity = 0;
    table->claimed = 0;
}
