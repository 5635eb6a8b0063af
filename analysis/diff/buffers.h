/* What buffers hold when they are read.
 *
 * A program that keeps its uniforms in a ring writes them at other offsets each frame, and a capture finds stores to
 * mapped memory by comparison, so their extent is an accident. Comparing those calls would be noise. Instead the writes
 * are played into a copy of the buffer, and each action gets a view of each block that it reads.
 *
 * - A buffer that is read only through such blocks is compared only through them.
 * - Any other whose mapped writes all come before the device reads anything is compared as it stands after them.
 * - The rest are compared call by call. */
#pragma once

#include "analysis/diff/comparison.h"

/* Once the objects are matched: gives each action its views, and masks the writes and offsets whose effect is compared
 * instead. */
void buffers_simulate(Comparison *comparison);
/* Makes the changes for what buffers_simulate() masked, and the blocks did not cover. */
void buffers_compare(Comparison *comparison);
/* Frees the simulated bytes. Accepts a zeroed DiffInput, and one that failed. */
void buffers_finish(DiffInput *input);
