/* The order of the set-up, where it matters.
 *
 * Each object's set-up is compared apart, so that objects may come in any order. That would hide a call which was moved
 * past one of another object that it relies on: a use before the creation, a link before the compilation. So each side
 * lists the latest such call for each of its own, and the other side must have the two in the same order. */
#pragma once

#include "analysis/diff/comparison.h"

/* Before input_sort_setup(). Adds the dependencies that hold in any API: on a creation, a definition and an action. */
void order_find(DiffInput *input);
/* Once the set-ups are paired: makes a change for each call that has passed one which depends on it. */
void order_compare(Comparison *comparison);
