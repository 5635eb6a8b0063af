#include "analysis/shader/layout.h"

#include "analysis/shader/glsl_layout.h"
#include "analysis/shader/spirv_layout.h"

bool layout_find_blocks(Arena *arena, GBytes *shader, GPtrArray *blocks)
{
    size_t size = 0;
    const char *bytes = shader ? g_bytes_get_data(shader, &size) : NULL;
    if (!bytes)
        return false;
    return spirv_layout_is_module(bytes, size) ? spirv_layout_find_blocks(arena, bytes, size, blocks)
                                               : glsl_layout_find_blocks(arena, bytes, size, blocks);
}
