/* Parts of buffers as events find them, through the replay's --reads.
 *
 * What must be read may depend on what was read, as vertices do on indices. So ask for all that is known to be needed,
 * run, and ask again from the start: what has been read is then answered at once. */
#pragma once

#include "analysis/replay/replay.h"

typedef struct BufferReads {
    Arena arena;
    GHashTable *known;
    GPtrArray *waiting; /* what the next run is to read */
    GPtrArray *files;
} BufferReads;

typedef struct ReadBytes {
    const uint8_t *bytes; /* last until buffer_reads_finish() */
    size_t size;          /* less than was asked for where the buffer ends; 0 if it could not be read */
} ReadBytes;

void buffer_reads_init(BufferReads *reads);
void buffer_reads_finish(BufferReads *reads);

/* False if the range has yet to be read; the next run then reads it. */
bool buffer_reads_get(BufferReads *reads, uint32_t event, const Object *buffer, uint64_t offset, uint64_t size,
                      ReadBytes *found);
/* The same for a value of up to 32 bytes. Its neighbours are read with it. `*value` is null if it could not be read. */
bool buffer_reads_get_value(BufferReads *reads, uint32_t event, const Object *buffer, uint64_t offset, size_t size,
                            const uint8_t **value);
bool buffer_reads_run(BufferReads *reads, Replay *replay, GError **error);
