/* Allocation from an Arena in frame2c's own process, where running out of memory is fatal. Not for the hook. */
#pragma once

#include "common/util/arena.h"

#include <glib.h>
#include <string.h>

void *arena_alloc(Arena *arena, size_t size) __attribute__((returns_nonnull));
#define ARENA_NEW(arena, type, count) ((type *)arena_alloc(arena, sizeof(type) * (count)))
char *arena_strndup(Arena *arena, const char *text, size_t length);
char *arena_printf(Arena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* As text_printable() makes it; null for null. */
char *arena_printable(Arena *arena, const char *text);
