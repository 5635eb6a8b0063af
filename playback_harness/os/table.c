#include "os/table.h"

#include "os/base.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct HarnessTableEntry {
    struct HarnessTableEntry *next;
    size_t hash, key_size;
    const void *key; /* follows the value */
    max_align_t value[];
} Entry;

/* 64-bit FNV-1a, folded, since only its low bits choose the bucket. */
static size_t hash_of(const uint8_t *key, size_t size)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ key[i]) * UINT64_C(0x100000001b3);
    return (size_t)(hash ^ hash >> 32);
}

static void link_entry(HarnessTable *table, Entry *entry)
{
    Entry **bucket = &table->buckets[entry->hash & (table->bucket_count - 1)];
    entry->next = *bucket;
    *bucket = entry;
}

static void grow(HarnessTable *table)
{
    HarnessTable old = *table;
    table->bucket_count = old.bucket_count ? 2 * old.bucket_count : 16;
    table->buckets = harness_allocate(table->bucket_count * sizeof(Entry *));
    for (size_t i = 0; i < old.bucket_count; i++)
        for (Entry *entry = old.buckets[i], *next; entry; entry = next) {
            next = entry->next;
            link_entry(table, entry);
        }
    free(old.buckets);
}

void *harness_table_find(const HarnessTable *table, const void *key, size_t key_size)
{
    size_t hash = hash_of(key, key_size);
    for (Entry *entry = table->count ? table->buckets[hash & (table->bucket_count - 1)] : NULL; entry;
         entry = entry->next)
        if (entry->hash == hash && entry->key_size == key_size && !memcmp(entry->key, key, key_size))
            return entry->value;
    return NULL;
}

void *harness_table_get(HarnessTable *table, const void *key, size_t key_size, size_t value_size)
{
    void *value = harness_table_find(table, key, key_size);
    if (value)
        return value;
    if (table->count == table->bucket_count)
        grow(table);
    Entry *entry = harness_allocate(sizeof *entry + value_size + key_size);
    entry->hash = hash_of(key, key_size);
    entry->key_size = key_size;
    entry->key = memcpy((char *)entry->value + value_size, key, key_size);
    link_entry(table, entry);
    table->count++;
    return entry->value;
}
