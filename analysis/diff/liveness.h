/* Initial state that cannot matter. Much of a set-up is what the frame before left behind, and the frame replaces it
 * before anything reads it: a matrix, a uniform, a streamed buffer. That is no change, and nor is an object that only
 * such state names.
 *
 * A call that reads is taken to read all of every object that the frame has named so far, and all that those name. */
#pragma once

#include "analysis/diff/input.h"

/* After input_sort_setup(). Sets ITEM_DEAD, and each object's `named`, `live` and `overwrites`. */
void liveness_find(DiffInput *input);
/* A member is as live as its parent. */
bool liveness_is_live(const DiffInput *input, const ObjectInfo *info);
/* Whether that byte of the buffer's initial contents is replaced unread. `buffer` may be null. */
bool liveness_is_overwritten(const ObjectInfo *buffer, uint64_t offset);
