/* A hash table that grows, from keys of any bytes to values that never move. Nothing is ever taken out of one. */
#pragma once

#include <stddef.h>

/* Zeroed, it is empty. */
typedef struct {
    struct HarnessTableEntry **buckets;
    size_t bucket_count, count;
} HarnessTable;

/* Null if the key has no value. */
void *harness_table_find(const HarnessTable *table, const void *key, size_t key_size);
/* The key's value, which is made of zeroes if it had none. The table keeps a copy of the key. */
void *harness_table_get(HarnessTable *table, const void *key, size_t key_size, size_t value_size);
