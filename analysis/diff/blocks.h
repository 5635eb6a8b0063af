/* Uniform buffers, storage buffers and push constants, compared by the members that the shaders declare. */
#pragma once

#include "analysis/diff/data.h"

/* For the first side's run, once it is paired and before its calls are compared: gives data_explain() the bytes that
 * blocks_compare_views() will report. */
void blocks_explain_views(Comparison *comparison, ItemRun run);
/* Makes a change for each block that two actions see differently. */
void blocks_compare_views(Comparison *comparison, const Item *a, const Item *b);
/* Adds details for bytes that lie at `offset` in a block. Returns false if no member differs. */
bool blocks_compare_bytes(Comparison *comparison, const Block *const blocks[SIDES], uint64_t offset,
                          const NamedBytes sides[SIDES]);
