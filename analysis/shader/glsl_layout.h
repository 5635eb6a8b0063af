/* Finds the blocks of a GLSL shader, and lays them out by the std140 and std430 rules (OpenGL 4.6, section 7.6.2.2).
 * It reads declarations only, and gives up on any that it does not know. */
#pragma once

#include "analysis/shader/layout.h"

/* As layout_find_blocks(). */
bool glsl_layout_find_blocks(Arena *arena, const char *text, size_t size, GPtrArray *blocks);
