/* Memory in the program's process: the hook's allocations, and looks at the program's own. Any thread may call these.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* malloc() for what a capture needs: on failure the capture is abandoned. */
void *gl_memory_for_capture(size_t size);
/* calloc() for what must be tracked: on failure later captures are refused. */
void *gl_memory_for_tracking(size_t size);

/* A quick hash, to tell whether bytes have changed. */
uint64_t gl_memory_hash(const void *bytes, size_t size);
/* memcpy() from a buffer's map, which on a GPU is write-combined: there plain loads are many times slower. */
void gl_memory_read_mapped(void *to, const void *from, size_t size);
/* False for memory that the driver may be given and never reads, such as a stale pointer in an unused array. */
bool gl_memory_is_readable(const void *memory, size_t size);
