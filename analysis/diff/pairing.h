/* Which call of one frame is which of the other: by pass, then by event, then by call.
 *
 * A level settles only the pairs that are certain: the same, or of one shape that nothing else has, or between
 * others that pair so. All between two such goes to the next level as one stretch, so a pass that was split, or an
 * event that lost its draw and ran into the next, costs no more than the calls that differ. */
#pragma once

#include "analysis/diff/input.h"

/* Each gives the items that do not have EFFECT_SKIP, with fresh hashes and no partners. The caller frees `items`. */
ItemRun pairing_run_of_part(DiffInput *input, Part part);
ItemRun pairing_run_of_list(DiffInput *input, const GPtrArray *items);

/* Each sets the items' partners, and ITEM_MOVED. The second is for one object's set-up, which has no passes. */
void pairing_frames(const ItemRun runs[SIDES]);
void pairing_states(const ItemRun runs[SIDES]);
