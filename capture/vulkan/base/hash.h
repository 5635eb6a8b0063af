/* Keys for a Map that stand for several numbers. With 64 bits, two that are equal are taken to stand for the same. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define HASH(...) hash_words((const uint64_t[]){__VA_ARGS__}, sizeof((uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t))

static inline uint64_t hash_words(const uint64_t *words, size_t count)
{
    uint64_t hash = count;
    for (size_t i = 0; i < count; i++) {
        hash = (hash ^ words[i]) * UINT64_C(0x9e3779b97f4a7c15);
        hash = (hash ^ hash >> 32) * UINT64_C(0xd6e8feb86659fd93);
        hash ^= hash >> 32;
    }
    return hash;
}

static inline uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size)
{
    uint64_t hash = HASH(seed, size);
    for (size_t at = 0; at < size; at += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, (const uint8_t *)bytes + at, size - at < sizeof word ? size - at : sizeof word);
        hash = HASH(hash, word);
    }
    return hash;
}
