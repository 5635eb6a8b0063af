/* --reads: parts of buffers, as events find them. */
#pragma once

#include <stddef.h>

/* `size` is less than was asked for where the buffer ends, and 0 if there is none or it cannot be read. */
void harness_reads_take(int number, const void *bytes, size_t size);
void harness_reads_run(void);
