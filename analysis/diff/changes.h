/* From paired calls to changes in the user's words. */
#pragma once

#include "analysis/diff/comparison.h"

/* For runs that have been paired: a change for each pair that differs, and for what came, went or moved. */
void changes_from_runs(Comparison *comparison, const ItemRun runs[SIDES]);
/* For an ITEM_MOVED of the first side. */
void changes_from_move(Comparison *comparison, Item *item);
/* For an object that only this side has. */
void changes_from_object(Comparison *comparison, int side, const ObjectInfo *info);
