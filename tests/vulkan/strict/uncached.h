/* Counts the pages that the host reads of uncached memory, with STRICT_COUNT_READS=1, and prints the total as the
 * process ends. All but the last few pages that were touched are protected, so the process needs this module's handler
 * for SIGSEGV, and a system call cannot take such memory. No function here needs the lock. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

bool uncached_is_counted(void);
/* A view of the file in which reads are counted. */
void *uncached_map(int file, size_t size);
void uncached_unmap(void *view);
/* Protects every page, so that the next read of each counts. */
void uncached_protect(void);
