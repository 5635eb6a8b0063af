/* One module's own data about each object of a capture. It lives in the capture's arena, so nothing frees it. */
#pragma once

#include "common/ir/value.h"

typedef struct ObjectTable {
    Arena *arena;
    size_t entry_size;
    void **entries; /* by Object.index */
    uint32_t capacity;
} ObjectTable;

#define OBJECT_TABLE(capture, type) ((ObjectTable){.arena = &(capture)->arena, .entry_size = sizeof(type)})

/* The object's entry, which begins zeroed and never moves. A null object, as a damaged spool may name, gets a new entry
 * each time. */
void *object_table_at(ObjectTable *table, const Object *object);
