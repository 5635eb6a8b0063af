/* A block's bytes as uniforms: one for each member that is a number, a vector, a matrix or an array of those. */
#pragma once

#include "analysis/shader/layout.h"
#include "analysis/tracking/draw_data.h"

typedef struct BlockContents {
    const BlockMember *root;
    const char *name, *source;
    uint64_t bound;       /* the size of the range that the shader sees */
    const uint8_t *bytes; /* its beginning */
    size_t size;
    /* Null, or a flag for each of those bytes. A member with a byte that is not set is left out, unremarked. */
    const uint8_t *is_set;
} BlockContents;

/* How many bytes of a block are worth reading. */
size_t draw_blocks_most_bytes(const DrawData *data);
/* Where the member's last byte ends, or a little later; far off if it has no size. */
uint64_t draw_blocks_extent(const BlockMember *member);
/* Appends the members to `items`, and says which are missing. */
void draw_blocks_add(DrawData *data, GArray *items, const BlockContents *block);
