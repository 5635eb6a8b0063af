#include "common/model/vulkan/bind_points.h"

#include "common/model/vulkan_model.h"

#include <string.h>

const BindPoint bind_points[] = {
    {"graphics", VK_PIPELINE_BIND_POINT_GRAPHICS,
     VK_SHADER_STAGE_ALL_GRAPHICS | VK_SHADER_STAGE_TASK_BIT_NV | VK_SHADER_STAGE_MESH_BIT_NV},
    {"compute", VK_PIPELINE_BIND_POINT_COMPUTE, VK_SHADER_STAGE_COMPUTE_BIT},
    {"ray_tracing", VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR,
     VK_SHADER_STAGE_RAYGEN_BIT_KHR | VK_SHADER_STAGE_ANY_HIT_BIT_KHR | VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR |
         VK_SHADER_STAGE_MISS_BIT_KHR | VK_SHADER_STAGE_INTERSECTION_BIT_KHR | VK_SHADER_STAGE_CALLABLE_BIT_KHR},
    {0},
};

const BindPoint *bind_points_find(uint64_t value)
{
    for (const BindPoint *point = bind_points; point->word; point++) {
        if (point->value == value)
            return point;
    }
    return NULL;
}

const BindPoint *bind_points_find_word(const char *word)
{
    for (const BindPoint *point = bind_points; word && point->word; point++) {
        if (strcmp(point->word, word) == 0)
            return point;
    }
    return NULL;
}

const BindPoint *bind_points_find_stages(uint64_t stages)
{
    for (const BindPoint *point = bind_points; point->word; point++) {
        if (point->stages & stages)
            return point;
    }
    return NULL;
}

unsigned bind_points_stage_index(uint64_t stage)
{
    return (unsigned)__builtin_ctzll(stage | 1U << SHADER_STAGE_COUNT);
}
