/* Shader objects that are made together. */
#include "vulkan/commands.h"

#include <stdlib.h>

#ifdef HAS_vkCreateShadersEXT

enum { MOST_STAGES = 8 };

struct LinkedShaders_T {
    VkDevice device;
    uint32_t count;
    VkShaderStageFlagBits stages[MOST_STAGES];
    VkShaderEXT shaders[MOST_STAGES]; /* null once taken */
};

LinkedShaders link_shaders(VkDevice device, uint32_t count, const VkShaderCreateInfoEXT *infos)
{
    if (count > MOST_STAGES)
        harness_fail("link_shaders() was given %u shaders; give it one for each stage", count);
    LinkedShaders linked = harness_allocate(sizeof *linked);
    linked->device = device;
    linked->count = count;
    for (uint32_t i = 0; i < count; i++)
        linked->stages[i] = infos[i].stage;
    vkCreateShadersEXT(device, count, infos, NULL, linked->shaders);
    return linked;
}

VkShaderEXT linked_shader(VkDevice device, LinkedShaders linked, VkShaderStageFlagBits stage)
{
    for (uint32_t i = 0; device == linked->device && i < linked->count; i++) {
        VkShaderEXT taken = linked->shaders[i];
        if (linked->stages[i] == stage && taken) {
            linked->shaders[i] = VK_NULL_HANDLE;
            return taken;
        }
    }
    harness_fail("linked_shader() finds no shader of stage %#x; take each stage that link_shaders() was given, once",
                 (unsigned)stage);
}

void free_linked_shaders(LinkedShaders linked)
{
    for (uint32_t i = 0; i < linked->count; i++)
        if (linked->shaders[i])
            vkDestroyShaderEXT(linked->device, linked->shaders[i], NULL);
    free(linked);
}

#endif
