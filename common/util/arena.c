#include "common/util/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>

enum { FIRST_BLOCK = 1024, LARGEST_BLOCK = 1 << 20 };

typedef struct ArenaBlock {
    struct ArenaBlock *next;
    size_t size;
    max_align_t bytes[];
} ArenaBlock;

void *arena_try_alloc(Arena *arena, size_t size)
{
    if (size > SIZE_MAX / 2)
        return NULL;
    size = size ? (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1) : alignof(max_align_t);
    if (size > (size_t)(arena->end - arena->next)) {
        size_t room = arena->blocks ? arena->blocks->size * 2 : FIRST_BLOCK;
        room = room > LARGEST_BLOCK ? LARGEST_BLOCK : room;
        room = room < size ? size : room;
        ArenaBlock *block = calloc(1, sizeof *block + room);
        if (!block)
            return NULL;
        block->next = arena->blocks;
        block->size = room;
        *arena = (Arena){block, (char *)block->bytes, (char *)block->bytes + room};
    }
    void *memory = arena->next;
    arena->next += size;
    return memory;
}

void arena_adopt(Arena *into, Arena *from)
{
    ArenaBlock **last = &from->blocks;
    while (*last)
        last = &(*last)->next;
    *last = into->blocks;
    into->blocks = from->blocks;
    *from = (Arena){0};
}

void arena_finish(Arena *arena)
{
    for (ArenaBlock *block = arena->blocks, *next; block; block = next) {
        next = block->next;
        free(block);
    }
    *arena = (Arena){0};
}
