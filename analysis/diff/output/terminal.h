/* A diff as text: the summary, then the changes under their passes, with like ones folded. */
#pragma once

#include "analysis/diff/result.h"

#include <stdio.h>

/* `all` unfolds like changes and long patches. */
void terminal_print_diff(const Diff *diff, FILE *out, bool colour, bool all);
