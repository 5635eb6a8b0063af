/* The same where there is only the string, on the drivers that still have ES 1. */
// variants: egl+es1
#include "tests/gl/hidden_extensions.c" // NOLINT(bugprone-suspicious-include)
