/* An image or a buffer as the source last defines it, in terms that hold for every API. */
#pragma once

#include "common/ir/value.h"

/* A size that the source does not give is 0. */
typedef struct ResourceSummary {
    /* "texture", "renderbuffer", "image", "window" or "buffer"; null for an object that is none of these. */
    const char *kind;
    bool is_buffer;
    uint64_t bytes;                                  /* of a buffer */
    const Value *format;                             /* null for a buffer or a window */
    uint64_t width, height, layers, levels, samples; /* a volume's slices and a cube's faces are layers */
} ResourceSummary;
