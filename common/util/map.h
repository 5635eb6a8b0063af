/* A hash table from 64-bit keys to pointers, for the hook, which has libc alone and may never abort.
 * A zeroed Map is empty and ready. The caller locks. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct MapEntry {
    uint64_t key;
    void *value;
} MapEntry;

typedef struct Map {
    MapEntry *entries;
    size_t capacity, count;
} Map;

void *map_get(const Map *map, uint64_t key);
/* Adds or replaces. The value may not be null. Returns false, changing nothing, when memory runs out. */
bool map_put(Map *map, uint64_t key, void *value);
/* Returns what was stored, or null. */
void *map_remove(Map *map, uint64_t key);
/* Visits entries in no order, starting from a cursor of 0; returns null at the end. Change nothing meanwhile. */
const MapEntry *map_next(const Map *map, size_t *cursor);
void map_finish(Map *map);
