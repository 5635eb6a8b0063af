/* Failure and memory, for all of the harness. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define HARNESS_MEMORY_REMEDY "close other programs, or raise the limit if one is set"

/* Prints the message, which names the cause and the remedy, and exits 2. If memory is nearly used up it says that
 * first, since a driver that has none fails as if it were missing. */
_Noreturn void harness_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* The same, for memory that was refused. */
_Noreturn void harness_fail_for_memory(const char *purpose);
/* Whether too little memory is left to load a driver. It may be called from a signal handler. */
bool harness_memory_is_short(void);
/* Zeroed memory, and realloc(); neither returns null. */
void *harness_allocate(size_t size);
void *harness_resize(void *memory, size_t size);
/* For an array that grows at its end and has `count` elements: the array, with room for one more. */
void *harness_grow(void *array, size_t count, size_t element_size);

/* The caller frees it. */
char *harness_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
