/* The same through GLX, whose software driver has these formats only in older Mesa. */
// variants: glx+compat+msaa glx+core+srgb
// display: needed
#include "tests/gl/window_contents.c" // NOLINT(bugprone-suspicious-include)
