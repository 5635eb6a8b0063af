#include "common/ir/refine.h"

static void (*const REFINERS[API_COUNT])(Arena *arena, Call *call) = {
    [API_GL] = gl_refine,
    [API_VULKAN] = vulkan_refine,
};

void refine_call(Arena *arena, const Api *api, Call *call)
{
    REFINERS[api->id](arena, call);
}
