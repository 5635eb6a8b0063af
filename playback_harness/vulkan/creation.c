#include "vulkan/creation.h"

#include "vulkan/commands.h"

#define EACH_SINGLE(DO) DO(BufferView) DO(Framebuffer) DO(PipelineLayout) DO(QueryPool) DO(Sampler) DO(ShaderModule)

static void must_be_made(VkResult result, const char *call)
{
    if (result != VK_SUCCESS)
        harness_fail("%s failed with VkResult %d; to learn why, set VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation",
                     call, result);
}

#define SINGLE(Type)                                                                                                   \
    static PFN_vkCreate##Type next_##Type;                                                                             \
    static VkResult create_##Type(VkDevice device, const Vk##Type##CreateInfo *info,                                   \
                                  const VkAllocationCallbacks *allocator, Vk##Type *made)                              \
    {                                                                                                                  \
        must_be_made(next_##Type(device, info, allocator, made), "vkCreate" #Type);                                    \
        return VK_SUCCESS;                                                                                             \
    }
EACH_SINGLE(SINGLE)

#define PIPELINES(Kind)                                                                                                \
    static PFN_vkCreate##Kind##Pipelines next_##Kind;                                                                  \
    static VkResult create_##Kind(VkDevice device, VkPipelineCache cache, uint32_t count,                              \
                                  const Vk##Kind##PipelineCreateInfo *infos, const VkAllocationCallbacks *allocator,   \
                                  VkPipeline *made)                                                                    \
    {                                                                                                                  \
        must_be_made(next_##Kind(device, cache, count, infos, allocator, made), "vkCreate" #Kind "Pipelines");         \
        return VK_SUCCESS;                                                                                             \
    }
PIPELINES(Graphics)
PIPELINES(Compute)

void creation_track(void)
{
#define TRACK(Type) INTERCEPT(vkCreate##Type, create_##Type, next_##Type);
    EACH_SINGLE(TRACK)
    INTERCEPT(vkCreateGraphicsPipelines, create_Graphics, next_Graphics);
    INTERCEPT(vkCreateComputePipelines, create_Compute, next_Compute);
}
