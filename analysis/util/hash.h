/* Hashes that are built up a piece at a time. They are compared within one run, and never stored. */
#pragma once

#include <stdint.h>
#include <string.h>
#include <xxhash.h>

/* Depends on the order. The mixing is SplitMix64's. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t next)
{
    uint64_t x = (hash ^ (hash >> 29U)) * UINT64_C(0x9e3779b97f4a7c15) + next + 1;
    x = (x ^ (x >> 30U)) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ (x >> 27U)) * UINT64_C(0x94d049bb133111eb);
    return x ^ (x >> 31U);
}

static inline uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    return hash_mix(hash, XXH3_64bits(bytes, size));
}

static inline uint64_t hash_text(uint64_t hash, const char *text)
{
    return text ? hash_bytes(hash, text, strlen(text)) : hash_mix(hash, 0);
}

static inline uint64_t hash_pointer(uint64_t hash, const void *pointer)
{
    return hash_mix(hash, (uintptr_t)pointer);
}
