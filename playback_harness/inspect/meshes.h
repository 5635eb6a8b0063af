/* The primitives of each draw as they leave the vertex stages: the file of --meshes, and the pixels that they can
 * reach. */
#pragma once

#include "core/image.h"

#include <stdio.h>

typedef struct {
    int event;
    int corners;                 /* of a primitive: 1, 2 or 3 */
    size_t count;                /* of positions */
    const float (*positions)[4]; /* in clip space */
    bool cut_short;              /* the draw has more */
    /* A position falls on the target at x + width * (X/W + 1) / 2 from the left, and likewise from the top. So the
     * height may be negative. */
    float x, y, width, height;
    float reach; /* how many pixels beyond that a fragment may lie, as of a wide line; INFINITY if that is not known */
    HarnessArea scissor; /* it counts only with a reach that is known */
} HarnessMesh;

/* How many positions of one draw are worth catching. */
size_t harness_meshes_most(void);
void harness_meshes_take(const HarnessMesh *mesh);
void harness_meshes_run(void);
/* These carry the bounds from the process that found them to another. */
void harness_meshes_write_bounds(FILE *to);
void harness_meshes_read_bounds(FILE *from);
/* Where in a target of this size the event can write: all of it, unless its mesh was caught. May be empty. */
HarnessArea harness_meshes_bounds(int event, int width, int height);
