/* Shaders, compared by their tokens and shown as a unified diff. */
#pragma once

#include "analysis/diff/comparison.h"

/* Makes a change of its own, once for each pair of shaders. `item` is the first side's call that names it. */
void shaders_compare(Comparison *comparison, const Item *item, const Asset *a, const Asset *b);
