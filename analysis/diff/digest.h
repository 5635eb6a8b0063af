/* Calls as hashes of their meaning. A null pointer is offset 0 and an empty array, a list of numbers is its bytes, and
 * another name of a command is that command. An object counts as its ObjectInfo.key, and a masked value as 0. */
#pragma once

#include "analysis/diff/input.h"

/* How much of a call goes into its hash. */
typedef enum DigestDepth {
    DEPTH_SHAPE, /* the command, objects, enumerants, flags and names */
    DEPTH_FORM,  /* and integers and shaders: all but floats and data */
    DEPTH_EXACT,
} DigestDepth;

/* `value` is part of the item's call. */
uint64_t digest_value(const DiffInput *input, const Item *item, const Value *value, DigestDepth depth);
uint64_t digest_item(const DiffInput *input, const Item *item, DigestDepth depth);
/* Sets the hashes of these items. */
void digest_run(const DiffInput *input, ItemRun run);
