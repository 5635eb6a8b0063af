/* Calls that are in both frames, but not in the same order. */
#pragma once

#include "analysis/diff/input.h"

/* Each pairs items that have no partner yet, and gives them ITEM_MOVED. The first finds what plainly moved, before the
 * rest is aligned; the second looks among what the alignment left over. */
void moves_find_plain(const ItemRun runs[SIDES]);
void moves_find_remaining(const ItemRun runs[SIDES]);
