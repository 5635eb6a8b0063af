/* What can be told of GLSL text without a preprocessor. Any thread. */
#pragma once

#include <stddef.h>

enum {
    GLSL_STANDARD_LAYOUT = 1 << 0, /* std140 or std430, beyond doubt */
    GLSL_OTHER_LAYOUT = 1 << 1,
};

/* Those bits, for each declaration of the uniform or storage block that has this name. */
unsigned glsl_find_layouts(const char *text, size_t size, const char *block);
