/* Memory that is freed all at once. A zeroed Arena is empty and ready. One thread at a time; needs libc alone. */
#pragma once

#include <stddef.h>

typedef struct Arena {
    struct ArenaBlock *blocks;
    char *next, *end;
} Arena;

/* Zeroed and aligned for any type. Returns null when memory runs out, since the hook may never abort. */
void *arena_try_alloc(Arena *arena, size_t size);
/* Moves all of `from` into `into`, so that work done on another thread outlives it. */
void arena_adopt(Arena *into, Arena *from);
void arena_finish(Arena *arena);
