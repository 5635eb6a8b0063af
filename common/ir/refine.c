#include "common/ir/refine.h"

static void (*const REFINERS[API_COUNT])(Arena *arena, Call *call) = {
    [API_GL] = refine_gl,
    [API_VULKAN] = refine_vulkan,
};

void refine_call(Arena *arena, const Api *api, Call *call)
{
    REFINERS[api->id](arena, call);
}
