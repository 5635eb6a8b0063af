/* Finds the blocks of a SPIR-V module, through SPIRV-Cross. */
#pragma once

#include "analysis/shader/layout.h"

/* Whether the bytes begin as a SPIR-V module does. */
bool spirv_layout_is_module(const void *bytes, size_t size);
/* As layout_find_blocks(). */
bool spirv_layout_find_blocks(Arena *arena, const void *bytes, size_t size, GPtrArray *blocks);
