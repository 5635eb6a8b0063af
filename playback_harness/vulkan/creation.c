#include "vulkan/creation.h"

#include "core/assets.h"
#include "core/stage.h"
#include "vulkan/commands.h"

#include <stdlib.h>

#define EACH_SINGLE(DO) DO(BufferView) DO(Framebuffer) DO(PipelineLayout) DO(QueryPool) DO(Sampler)

/* The file of each shader module, the newest first. It is searched only after a failure. */
typedef struct ModuleFile {
    struct ModuleFile *next;
    VkShaderModule module;
    const char *name;
} ModuleFile;

static ModuleFile *module_files;

/* `files` may be null. */
static void must_be_made(VkResult result, const char *call, const char *files)
{
    if (result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY)
        commands_must_succeed(result, call);
    if (result != VK_SUCCESS)
        harness_fail("%s failed%s%s with VkResult %d; to learn why, set VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation",
                     call, files ? " for " : "", files ? files : "", result);
}

/* Takes `files` over. Either may be null. */
static char *with_file(char *files, const char *name)
{
    if (!name)
        return files;
    char *longer = harness_format("%s%sshaders/%s", files ? files : "", files ? ", " : "", name);
    free(files);
    return longer;
}

static char *with_stages(char *files, uint32_t count, const VkPipelineShaderStageCreateInfo *stages)
{
    for (uint32_t i = 0; stages && i < count; i++) {
        const ModuleFile *file = module_files;
        while (file && file->module != stages[i].module)
            file = file->next;
        files = with_file(files, file ? file->name : NULL);
    }
    return files;
}

static char *with_Graphics(char *files, const VkGraphicsPipelineCreateInfo *info)
{
    return with_stages(files, info->stageCount, info->pStages);
}

static char *with_Compute(char *files, const VkComputePipelineCreateInfo *info)
{
    return with_stages(files, 1, &info->stage);
}

static PFN_vkCreateShaderModule next_module;
static VkResult create_module(VkDevice device, const VkShaderModuleCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkShaderModule *made)
{
    const char *name = harness_assets_shader_name(info->pCode);
    VkResult result = next_module(device, info, allocator, made);
    if (result != VK_SUCCESS)
        must_be_made(result, "vkCreateShaderModule", with_file(NULL, name));
    if (harness_stage != HARNESS_REPEATING) {
        ModuleFile *file = harness_allocate(sizeof *file);
        *file = (ModuleFile){module_files, *made, name};
        module_files = file;
    }
    return VK_SUCCESS;
}

#ifdef HAS_vkCreateShadersEXT
static PFN_vkCreateShadersEXT next_shaders;
static VkResult create_shaders(VkDevice device, uint32_t count, const VkShaderCreateInfoEXT *infos,
                               const VkAllocationCallbacks *allocator, VkShaderEXT *made)
{
    VkResult result = next_shaders(device, count, infos, allocator, made);
    char *files = NULL;
    for (uint32_t i = 0; result != VK_SUCCESS && i < count; i++)
        files = made[i] ? files : with_file(files, harness_assets_shader_name(infos[i].pCode));
    must_be_made(result, "vkCreateShadersEXT", files);
    return VK_SUCCESS;
}
#endif

#define SINGLE(Type)                                                                                                   \
    static PFN_vkCreate##Type next_##Type;                                                                             \
    static VkResult create_##Type(VkDevice device, const Vk##Type##CreateInfo *info,                                   \
                                  const VkAllocationCallbacks *allocator, Vk##Type *made)                              \
    {                                                                                                                  \
        must_be_made(next_##Type(device, info, allocator, made), "vkCreate" #Type, NULL);                              \
        return VK_SUCCESS;                                                                                             \
    }
EACH_SINGLE(SINGLE)

#define PIPELINES(Kind)                                                                                                \
    static PFN_vkCreate##Kind##Pipelines next_##Kind;                                                                  \
    static VkResult create_##Kind(VkDevice device, VkPipelineCache cache, uint32_t count,                              \
                                  const Vk##Kind##PipelineCreateInfo *infos, const VkAllocationCallbacks *allocator,   \
                                  VkPipeline *made)                                                                    \
    {                                                                                                                  \
        VkResult result = next_##Kind(device, cache, count, infos, allocator, made);                                   \
        char *files = NULL;                                                                                            \
        for (uint32_t i = 0; result != VK_SUCCESS && i < count; i++)                                                   \
            files = made[i] ? files : with_##Kind(files, &infos[i]);                                                   \
        must_be_made(result, "vkCreate" #Kind "Pipelines", files);                                                     \
        return VK_SUCCESS;                                                                                             \
    }
PIPELINES(Graphics)
PIPELINES(Compute)

static PFN_vkCreateRayTracingPipelinesKHR next_ray_tracing;
static VkResult create_ray_tracing(VkDevice device, VkDeferredOperationKHR operation, VkPipelineCache cache,
                                   uint32_t count, const VkRayTracingPipelineCreateInfoKHR *infos,
                                   const VkAllocationCallbacks *allocator, VkPipeline *made)
{
    VkResult result = next_ray_tracing(device, operation, cache, count, infos, allocator, made);
    char *files = NULL;
    for (uint32_t i = 0; result != VK_SUCCESS && i < count; i++)
        files = made[i] ? files : with_stages(files, infos[i].stageCount, infos[i].pStages);
    must_be_made(result, "vkCreateRayTracingPipelinesKHR", files);
    return VK_SUCCESS;
}

void creation_track(void)
{
#define TRACK(Type) INTERCEPT(vkCreate##Type, create_##Type, next_##Type);
    EACH_SINGLE(TRACK)
    INTERCEPT(vkCreateShaderModule, create_module, next_module);
#ifdef HAS_vkCreateShadersEXT
    INTERCEPT(vkCreateShadersEXT, create_shaders, next_shaders);
#endif
    INTERCEPT(vkCreateGraphicsPipelines, create_Graphics, next_Graphics);
    INTERCEPT(vkCreateComputePipelines, create_Compute, next_Compute);
    INTERCEPT(vkCreateRayTracingPipelinesKHR, create_ray_tracing, next_ray_tracing);
}
