/* The differences between the arguments of two calls, each by its name. */
#pragma once

#include "analysis/diff/comparison.h"

/* Adds a detail for each difference between two calls of one command. A shader that differs is a change of its own. */
void values_compare_calls(Comparison *comparison, const Item *a, const Item *b);
