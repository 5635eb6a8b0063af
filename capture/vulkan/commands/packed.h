/* The short form of a command whose parameters are numbers, handles, and arrays of plain elements: flat ones, or
 * structures that are flat but for an empty chain. It may also take structures that have such members.
 *
 * Every command of every frame is kept, though hardly any is captured, and what that costs is mostly the memory it
 * touches. So a hook writes only the values that follow the command buffer, each in whole 4-byte words, and then the
 * arrays' elements, with a structure's arrays after it. It calls nothing, and leaves whatever is unusual to the general
 * recorder. A submission within a captured frame turns the short forms into payloads. */
#pragma once

#include "capture/vulkan/base/dispatch.h"
#include "common/wire/record.h"

#include <string.h>

/* For what the hooks of all commands call: with so many callers, the compiler would not inline it. */
#define HOT static inline __attribute__((always_inline))

/* Precedes each command of a recording, packed or as a payload. The payload of an unsupported command is empty. */
typedef struct RecordingEntry {
    uint16_t command;
    uint16_t packed; /* a visitor of a recording never sees a packed one */
    uint32_t size;
} RecordingEntry;

enum { PACKED_WORD = 4, PACKED_MOST_ARRAY = 4096, PACKED_PREFETCH = 1024 };

#define PACKED_SIZE(size) (((size) + PACKED_WORD - 1) / PACKED_WORD * PACKED_WORD)

HOT bool packed_takes(const void *elements, uint64_t size)
{
    return size <= PACKED_MOST_ARRAY && size % PACKED_WORD == 0 && (elements || !size);
}

/* Whether none of these structures has a chain. */
HOT bool packed_are_unchained(const void *elements, size_t size, size_t element_size)
{
    for (size_t at = 0; at < size; at += element_size) {
        const void *chain;
        memcpy((void *)&chain, (const uint8_t *)elements + at + offsetof(VkBaseInStructure, pNext), sizeof chain);
        if (chain)
            return false;
    }
    return true;
}

/* Null if there is no room. */
HOT uint8_t *packed_extend(Writer *entries, uint16_t command, size_t size)
{
    size = (size + 7) & ~(size_t)7;
    if (sizeof(RecordingEntry) + size > entries->capacity - entries->size)
        return NULL;
    RecordingEntry *entry = (RecordingEntry *)(entries->bytes + entries->size);
    entries->size += sizeof *entry + size;
    /* The frame's own work has pushed this memory out of the cache since it was last used. */
    __builtin_prefetch((const void *)((uintptr_t)entry + PACKED_PREFETCH), 1);
    *entry = (RecordingEntry){command, true, (uint32_t)size};
    return (uint8_t *)(entry + 1);
}

/* Returns where the elements end. */
HOT uint8_t *packed_put(uint8_t *room, const void *elements, size_t size)
{
    size_t at = 0;
    for (; at + 8 <= size; at += 8)
        memcpy(room + at, (const uint8_t *)elements + at, 8);
    if (at < size)
        memcpy(room + at, (const uint8_t *)elements + at, PACKED_WORD);
    return room + size;
}

/* Fills a zeroed NAME_args from a packed entry, into which its arrays then point. */
void packed_expand(RecordingEntry *entry, VkCommandBuffer handle, uint8_t *args);
