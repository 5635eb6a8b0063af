#include "vulkan/omissions.h"

#include "core/omissions.h"
#include "vulkan/commands.h"

/* Older headers lack its name. */
enum { LAYOUT_FOR_DESCRIPTOR_BUFFER = 0x10 };

static bool any_pipeline_bound;

static PFN_vkCmdBindPipeline next_bind_pipeline;
static void bind_pipeline(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipeline pipeline)
{
    if (!pipeline)
        cannot_replay("vkCmdBindPipeline has no pipeline, since the call that made it was left out");
    any_pipeline_bound = true;
    next_bind_pipeline(commands, point, pipeline);
}

static PFN_vkCreateDescriptorSetLayout next_create_layout;
static VkResult create_layout(VkDevice device, const VkDescriptorSetLayoutCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkDescriptorSetLayout *made)
{
    if ((info->flags & LAYOUT_FOR_DESCRIPTOR_BUFFER) && info->bindingCount &&
        harness_omissions_include("vkCmdSetDescriptorBufferOffsets"))
        cannot_replay("the frame uses descriptor buffers, and the calls that bound them were left out");
    return next_create_layout(device, info, allocator, made);
}

/* Each command's name, and its parameters and arguments after the command buffer. */
#define EACH_SHADING(DO)                                                                                               \
    DO(Draw, (uint32_t a, uint32_t b, uint32_t c, uint32_t d), (a, b, c, d))                                           \
    DO(DrawIndexed, (uint32_t a, uint32_t b, uint32_t c, int32_t d, uint32_t e), (a, b, c, d, e))                      \
    DO(DrawIndirect, (VkBuffer a, VkDeviceSize b, uint32_t c, uint32_t d), (a, b, c, d))                               \
    DO(DrawIndexedIndirect, (VkBuffer a, VkDeviceSize b, uint32_t c, uint32_t d), (a, b, c, d))                        \
    DO(Dispatch, (uint32_t a, uint32_t b, uint32_t c), (a, b, c))                                                      \
    DO(DispatchIndirect, (VkBuffer a, VkDeviceSize b), (a, b))
#define UNWRAP(...) __VA_ARGS__

#define CHECKED(Name, parameters, arguments)                                                                           \
    static PFN_vkCmd##Name next_##Name;                                                                                \
    static void checked_##Name(VkCommandBuffer commands, UNWRAP parameters)                                            \
    {                                                                                                                  \
        if (!any_pipeline_bound)                                                                                       \
            cannot_replay("vkCmd" #Name " has no pipeline or shaders, since the call that bound them was left out");   \
        next_##Name(commands, UNWRAP arguments);                                                                       \
    }
EACH_SHADING(CHECKED)

void omissions_track(void)
{
    if (!harness_omissions_are_unmarked())
        return;
    INTERCEPT(vkCmdBindPipeline, bind_pipeline, next_bind_pipeline);
    /* A pipeline that was made before the frame may be missing with no warning; the rest always has one. */
    if (!harness_omissions_exist())
        return;
    INTERCEPT(vkCreateDescriptorSetLayout, create_layout, next_create_layout);
#define TRACK(Name, parameters, arguments) INTERCEPT(vkCmd##Name, checked_##Name, next_##Name);
    EACH_SHADING(TRACK)
}
