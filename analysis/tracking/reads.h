/* What a draw or a dispatch reads, as each API's tracker reports it. */
#pragma once

#include "analysis/shader/layout.h"

/* A buffer that the shaders read. */
typedef struct BufferRead {
    Object *buffer;
    const Block *block;    /* null if it is not known how they read it, or where */
    uint64_t offset, size; /* of the range that is bound to the block; the size may pass the buffer's end */
} BufferRead;
