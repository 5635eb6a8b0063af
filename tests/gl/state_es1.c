/* The same on the drivers that still have ES 1. */
// variants: egl+es1
// frames: 2 4
// display: needed
#include "tests/gl/state.c" // NOLINT(bugprone-suspicious-include)
