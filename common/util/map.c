/* Open addressing with linear probing. A null value marks a free entry. */
#include "common/util/map.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 8 };

static size_t home_of(const Map *map, uint64_t key)
{
    return (size_t)(key * UINT64_C(0x9e3779b97f4a7c15) >> 32) & (map->capacity - 1);
}

/* The key's entry, or the free one where it belongs. */
static MapEntry *probe(const Map *map, uint64_t key)
{
    size_t at = home_of(map, key);
    while (map->entries[at].value && map->entries[at].key != key)
        at = (at + 1) & (map->capacity - 1);
    return &map->entries[at];
}

void *map_get(const Map *map, uint64_t key)
{
    return map->count ? probe(map, key)->value : NULL;
}

static bool grow(Map *map)
{
    Map larger = {.capacity = map->capacity ? map->capacity * 2 : FIRST_CAPACITY, .count = map->count};
    larger.entries = calloc(larger.capacity, sizeof *larger.entries);
    if (!larger.entries)
        return false;
    for (size_t i = 0; i < map->capacity; i++)
        if (map->entries[i].value)
            *probe(&larger, map->entries[i].key) = map->entries[i];
    free(map->entries);
    *map = larger;
    return true;
}

bool map_put(Map *map, uint64_t key, void *value)
{
    if (map->count >= map->capacity / 2 && !map_get(map, key) && !grow(map))
        return false;
    MapEntry *entry = probe(map, key);
    map->count += !entry->value;
    *entry = (MapEntry){key, value};
    return true;
}

void *map_remove(Map *map, uint64_t key)
{
    MapEntry *entry = map->count ? probe(map, key) : NULL;
    void *value = entry ? entry->value : NULL;
    if (!value)
        return NULL;
    /* Later entries of the run move back into the gap, unless that would put them before their home. */
    size_t mask = map->capacity - 1, gap = (size_t)(entry - map->entries);
    for (size_t at = (gap + 1) & mask; map->entries[at].value; at = (at + 1) & mask)
        if (((at - home_of(map, map->entries[at].key)) & mask) >= ((at - gap) & mask)) {
            map->entries[gap] = map->entries[at];
            gap = at;
        }
    map->entries[gap].value = NULL;
    map->count--;
    return value;
}

const MapEntry *map_next(const Map *map, size_t *cursor)
{
    while (*cursor < map->capacity)
        if (map->entries[(*cursor)++].value)
            return &map->entries[*cursor - 1];
    return NULL;
}

void map_finish(Map *map)
{
    free(map->entries);
    *map = (Map){0};
}
