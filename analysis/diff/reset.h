/* A reset runs again the set-up of the objects that the frame changes. That says which they are, and nothing new. */
#pragma once

#include "analysis/diff/input.h"

/* Gives EFFECT_SKIP to the reset's calls that repeat the set-up or are the harness's, and marks the owners of those
 * that repeat it as rewritten. */
void reset_skip_repeats(DiffInput *input);
