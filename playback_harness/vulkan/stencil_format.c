#include "vulkan/stencil_format.h"

#include "vulkan/depth_formats.h"
#include "vulkan/resources.h"

#include <stdlib.h>

/* Of a render pass that has such an attachment, or of a pipeline for a subpass that has it. */
typedef struct {
    HarnessRecord record;
    bool only_stencil[]; /* for each subpass */
} StencilUse;

#define STENCILLED(type) ((VkObjectType)((type) + 0x30000))

/* A test that commands turn on and off, as the frame last did. */
typedef struct {
    PFN_vkCmdSetDepthTestEnable set;
    VkBool32 enabled;
} Test;

static struct {
    PFN_vkCreateRenderPass create_pass;
    PFN_vkCreateRenderPass2 create_pass2, create_pass2_khr;
    PFN_vkCreateGraphicsPipelines create_pipelines;
    PFN_vkCmdBindPipeline bind_pipeline;
    PFN_vkCmdSetDepthTestEnable set_depth, set_depth_ext, set_bounds, set_bounds_ext;
    PFN_vkCmdPipelineBarrier barrier;
    PFN_vkCmdPipelineBarrier2 barrier2, barrier2_khr;
    PFN_vkCmdSetEvent2 set_event2, set_event2_khr;
    PFN_vkCmdWaitEvents wait;
    PFN_vkCmdWaitEvents2 wait2, wait2_khr;
} next;

static Test depth_test, bounds_test;
static bool has_uses, bound_only_stencil;

static bool gains_depth(const HarnessDevice *device, VkFormat format)
{
    return format == VK_FORMAT_S8_UINT && depth_formats_on(device, format) != format;
}

static VkImageLayout with_depth(VkImageLayout layout)
{
    if (layout == VK_IMAGE_LAYOUT_STENCIL_ATTACHMENT_OPTIMAL)
        return VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
    return layout == VK_IMAGE_LAYOUT_STENCIL_READ_ONLY_OPTIMAL ? VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL
                                                               : layout;
}

static bool has_only_stencil(VkObjectType type, uint64_t handle, uint32_t subpass)
{
    const StencilUse *use = has_uses ? records_lookup(STENCILLED(type), handle) : NULL;
    return use && use->only_stencil[subpass];
}

/* A record outlives its object, until another has the handle. */
static void note_use(VkDevice device, VkObjectType type, uint64_t handle, uint32_t count, const bool *only_stencil)
{
    StencilUse *use = has_uses ? records_lookup(STENCILLED(type), handle) : NULL;
    if (use)
        records_remove(use);
    use = NULL;
    for (uint32_t i = 0; i < count; i++) {
        if (!only_stencil[i])
            continue;
        use = use ? use : records_add(STENCILLED(type), handle, device, sizeof *use + count * sizeof(bool));
        has_uses = use->only_stencil[i] = true;
    }
}

/* The two forms of a render pass have the same members in different places. */
#define CREATE_PASS(name, Info, Attachment, Subpass, Reference)                                                        \
    static VkResult name(VkDevice device, const Info *given, const VkAllocationCallbacks *allocator,                   \
                         VkRenderPass *pass)                                                                           \
    {                                                                                                                  \
        Info info = *given;                                                                                            \
        __typeof__(Attachment) *attachments = COMMANDS_COPY(info.pAttachments, info.attachmentCount);                  \
        __typeof__(Subpass) *subpasses = COMMANDS_COPY(info.pSubpasses, info.subpassCount);                            \
        bool *only_stencil = harness_allocate(info.subpassCount + 1);                                                  \
        for (uint32_t i = 0; i < info.attachmentCount; i++) {                                                          \
            if (!gains_depth(devices_find(device), attachments[i].format))                                             \
                continue;                                                                                              \
            attachments[i].loadOp = attachments[i].stencilLoadOp;                                                      \
            attachments[i].storeOp = attachments[i].stencilStoreOp;                                                    \
            attachments[i].initialLayout = with_depth(attachments[i].initialLayout);                                   \
            attachments[i].finalLayout = with_depth(attachments[i].finalLayout);                                       \
            for (uint32_t j = 0; j < info.subpassCount; j++) {                                                         \
                __typeof__(Reference) *inputs =                                                                        \
                    COMMANDS_COPY(subpasses[j].pInputAttachments, subpasses[j].inputAttachmentCount);                  \
                for (uint32_t k = 0; k < subpasses[j].inputAttachmentCount; k++)                                       \
                    inputs[k].layout = inputs[k].attachment == i ? with_depth(inputs[k].layout) : inputs[k].layout;    \
                subpasses[j].pInputAttachments = inputs;                                                               \
                if (!subpasses[j].pDepthStencilAttachment || subpasses[j].pDepthStencilAttachment->attachment != i)    \
                    continue;                                                                                          \
                __typeof__(Reference) *tested = COMMANDS_COPY(subpasses[j].pDepthStencilAttachment, 1);                \
                tested->layout = with_depth(tested->layout);                                                           \
                subpasses[j].pDepthStencilAttachment = tested;                                                         \
                only_stencil[j] = true;                                                                                \
            }                                                                                                          \
        }                                                                                                              \
        info.pAttachments = attachments;                                                                               \
        info.pSubpasses = subpasses;                                                                                   \
        VkResult result = next.name(device, &info, allocator, pass);                                                   \
        commands_free_copies();                                                                                        \
        if (result == VK_SUCCESS)                                                                                      \
            note_use(device, VK_OBJECT_TYPE_RENDER_PASS, (uint64_t)*pass, info.subpassCount, only_stencil);            \
        free(only_stencil);                                                                                            \
        return result;                                                                                                 \
    }

CREATE_PASS(create_pass, VkRenderPassCreateInfo, VkAttachmentDescription, VkSubpassDescription, VkAttachmentReference)
CREATE_PASS(create_pass2, VkRenderPassCreateInfo2, VkAttachmentDescription2, VkSubpassDescription2,
            VkAttachmentReference2)
CREATE_PASS(create_pass2_khr, VkRenderPassCreateInfo2, VkAttachmentDescription2, VkSubpassDescription2,
            VkAttachmentReference2)

/* With no render pass, a pipeline names no depth attachment, and so tests none. */
static bool is_for_only_stencil(const VkGraphicsPipelineCreateInfo *info)
{
    const VkPipelineLibraryCreateInfoKHR *parts =
        commands_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
    for (uint32_t i = 0; parts && i < parts->libraryCount; i++)
        if (has_only_stencil(VK_OBJECT_TYPE_PIPELINE, (uint64_t)parts->pLibraries[i], 0))
            return true;
    return has_only_stencil(VK_OBJECT_TYPE_RENDER_PASS, (uint64_t)info->renderPass, info->subpass);
}

static VkResult create_pipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                 const VkGraphicsPipelineCreateInfo *given, const VkAllocationCallbacks *allocator,
                                 VkPipeline *pipelines)
{
    VkGraphicsPipelineCreateInfo *infos = COMMANDS_COPY(given, count);
    for (uint32_t i = 0; i < count; i++) {
        if (!infos[i].pDepthStencilState || !is_for_only_stencil(&infos[i]))
            continue;
        VkPipelineDepthStencilStateCreateInfo *tests = COMMANDS_COPY(infos[i].pDepthStencilState, 1);
        tests->depthTestEnable = tests->depthBoundsTestEnable = VK_FALSE;
        infos[i].pDepthStencilState = tests;
    }
    VkResult result = next.create_pipelines(device, cache, count, infos, allocator, pipelines);
    commands_free_copies();
    for (uint32_t i = 0; result == VK_SUCCESS && i < count; i++)
        note_use(device, VK_OBJECT_TYPE_PIPELINE, (uint64_t)pipelines[i], 1, &(bool){is_for_only_stencil(&given[i])});
    return result;
}

static void apply_test(VkCommandBuffer commands, const Test *test)
{
    if (test->set)
        test->set(commands, test->enabled && !bound_only_stencil);
}

#define SET_TEST(name, test)                                                                                           \
    static void name(VkCommandBuffer commands, VkBool32 enabled)                                                       \
    {                                                                                                                  \
        (test) = (Test){next.name, enabled};                                                                           \
        apply_test(commands, &(test));                                                                                 \
    }

SET_TEST(set_depth, depth_test)
SET_TEST(set_depth_ext, depth_test)
SET_TEST(set_bounds, bounds_test)
SET_TEST(set_bounds_ext, bounds_test)

/* A test may have been turned on before the pipeline that says which attachment it is for. */
static void note_bound(VkCommandBuffer commands, bool only_stencil)
{
    if (only_stencil == bound_only_stencil)
        return;
    bound_only_stencil = only_stencil;
    apply_test(commands, &depth_test);
    apply_test(commands, &bounds_test);
}

static void bind_pipeline(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipeline pipeline)
{
    if (point == VK_PIPELINE_BIND_POINT_GRAPHICS)
        note_bound(commands, has_only_stencil(VK_OBJECT_TYPE_PIPELINE, (uint64_t)pipeline, 0));
    next.bind_pipeline(commands, point, pipeline);
}

#ifdef HAS_vkCreateShadersEXT
/* Shader objects draw with no render pass. */
static PFN_vkCmdBindShadersEXT next_bind_shaders;
static void bind_shaders(VkCommandBuffer commands, uint32_t count, const VkShaderStageFlagBits *stages,
                         const VkShaderEXT *shaders)
{
    if (count > 1 || stages[0] != VK_SHADER_STAGE_COMPUTE_BIT)
        note_bound(commands, false);
    next_bind_shaders(commands, count, stages, shaders);
}
#endif

static void widen(VkImage handle, VkImageSubresourceRange *range, VkImageLayout *from, VkImageLayout *to)
{
    const HarnessVkImage *image = records_lookup(VK_OBJECT_TYPE_IMAGE, (uint64_t)handle);
    if (!image || !gains_depth(image->record.device, image->info.format))
        return;
    range->aspectMask |= VK_IMAGE_ASPECT_DEPTH_BIT;
    *from = with_depth(*from);
    *to = with_depth(*to);
}

static const VkImageMemoryBarrier *widen_barriers(uint32_t count, const VkImageMemoryBarrier *given)
{
    if (!depth_formats_replaced())
        return given;
    VkImageMemoryBarrier *barriers = COMMANDS_COPY(given, count);
    for (VkImageMemoryBarrier *it = barriers; it < barriers + count; it++)
        widen(it->image, &it->subresourceRange, &it->oldLayout, &it->newLayout);
    return barriers;
}

static const VkDependencyInfo *widen_dependencies(uint32_t count, const VkDependencyInfo *given)
{
    if (!depth_formats_replaced())
        return given;
    VkDependencyInfo *infos = COMMANDS_COPY(given, count);
    for (VkDependencyInfo *info = infos; info < infos + count; info++) {
        VkImageMemoryBarrier2 *barriers = COMMANDS_COPY(info->pImageMemoryBarriers, info->imageMemoryBarrierCount);
        for (VkImageMemoryBarrier2 *it = barriers; it < barriers + info->imageMemoryBarrierCount; it++)
            widen(it->image, &it->subresourceRange, &it->oldLayout, &it->newLayout);
        info->pImageMemoryBarriers = barriers;
    }
    return infos;
}

static void barrier(VkCommandBuffer commands, VkPipelineStageFlags from, VkPipelineStageFlags to,
                    VkDependencyFlags flags, uint32_t memory_count, const VkMemoryBarrier *memory,
                    uint32_t buffer_count, const VkBufferMemoryBarrier *buffers, uint32_t image_count,
                    const VkImageMemoryBarrier *images)
{
    next.barrier(commands, from, to, flags, memory_count, memory, buffer_count, buffers, image_count,
                 widen_barriers(image_count, images));
    commands_free_copies();
}

static void wait_events(VkCommandBuffer commands, uint32_t count, const VkEvent *events, VkPipelineStageFlags from,
                        VkPipelineStageFlags to, uint32_t memory_count, const VkMemoryBarrier *memory,
                        uint32_t buffer_count, const VkBufferMemoryBarrier *buffers, uint32_t image_count,
                        const VkImageMemoryBarrier *images)
{
    next.wait(commands, count, events, from, to, memory_count, memory, buffer_count, buffers, image_count,
              widen_barriers(image_count, images));
    commands_free_copies();
}

#define SECOND_FORMS(barrier, set_event, wait)                                                                         \
    static void barrier(VkCommandBuffer commands, const VkDependencyInfo *info)                                        \
    {                                                                                                                  \
        next.barrier(commands, widen_dependencies(1, info));                                                           \
        commands_free_copies();                                                                                        \
    }                                                                                                                  \
    static void set_event(VkCommandBuffer commands, VkEvent event, const VkDependencyInfo *info)                       \
    {                                                                                                                  \
        next.set_event(commands, event, widen_dependencies(1, info));                                                  \
        commands_free_copies();                                                                                        \
    }                                                                                                                  \
    static void wait(VkCommandBuffer commands, uint32_t count, const VkEvent *events, const VkDependencyInfo *infos)   \
    {                                                                                                                  \
        next.wait(commands, count, events, widen_dependencies(count, infos));                                          \
        commands_free_copies();                                                                                        \
    }

SECOND_FORMS(barrier2, set_event2, wait2)
SECOND_FORMS(barrier2_khr, set_event2_khr, wait2_khr)

void stencil_format_track(void)
{
    INTERCEPT(vkCreateRenderPass, create_pass, next.create_pass);
    INTERCEPT(vkCreateRenderPass2, create_pass2, next.create_pass2);
    INTERCEPT(vkCreateRenderPass2KHR, create_pass2_khr, next.create_pass2_khr);
    INTERCEPT(vkCreateGraphicsPipelines, create_pipelines, next.create_pipelines);
    INTERCEPT(vkCmdBindPipeline, bind_pipeline, next.bind_pipeline);
#ifdef HAS_vkCreateShadersEXT
    INTERCEPT(vkCmdBindShadersEXT, bind_shaders, next_bind_shaders);
#endif
    INTERCEPT(vkCmdSetDepthTestEnable, set_depth, next.set_depth);
    INTERCEPT(vkCmdSetDepthTestEnableEXT, set_depth_ext, next.set_depth_ext);
    INTERCEPT(vkCmdSetDepthBoundsTestEnable, set_bounds, next.set_bounds);
    INTERCEPT(vkCmdSetDepthBoundsTestEnableEXT, set_bounds_ext, next.set_bounds_ext);
    INTERCEPT(vkCmdPipelineBarrier, barrier, next.barrier);
    INTERCEPT(vkCmdPipelineBarrier2, barrier2, next.barrier2);
    INTERCEPT(vkCmdPipelineBarrier2KHR, barrier2_khr, next.barrier2_khr);
    INTERCEPT(vkCmdSetEvent2, set_event2, next.set_event2);
    INTERCEPT(vkCmdSetEvent2KHR, set_event2_khr, next.set_event2_khr);
    INTERCEPT(vkCmdWaitEvents, wait_events, next.wait);
    INTERCEPT(vkCmdWaitEvents2, wait2, next.wait2);
    INTERCEPT(vkCmdWaitEvents2KHR, wait2_khr, next.wait2_khr);
}
