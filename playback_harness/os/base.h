/* Failure and memory, for all of the harness. */
#pragma once

#include <stddef.h>

/* Prints the message, which names the cause and the remedy, and exits 2. */
_Noreturn void harness_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* The same, for memory that was refused. */
_Noreturn void harness_fail_for_memory(const char *purpose);
/* Zeroed memory, and realloc(); neither returns null. */
void *harness_allocate(size_t size);
void *harness_resize(void *memory, size_t size);

/* The caller frees it. */
char *harness_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
