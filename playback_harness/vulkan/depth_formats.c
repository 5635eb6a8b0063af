#include "vulkan/depth_formats.h"

#include "vulkan/records.h"
#include "vulkan_formats.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FORMAT(name) VK_FORMAT_##name, #name

/* Of those with the same aspects the most precise comes last, and Vulkan promises one of the last two. */
static struct {
    VkFormat format;
    const char *name;
    bool told;
} formats[] = {
    {FORMAT(S8_UINT), false},           {FORMAT(X8_D24_UNORM_PACK32), false}, {FORMAT(D32_SFLOAT), false},
    {FORMAT(D16_UNORM_S8_UINT), false}, {FORMAT(D24_UNORM_S8_UINT), false},   {FORMAT(D32_SFLOAT_S8_UINT), false},
};

/* Of a view, render pass or pipeline whose depth has finer steps than the program's had. */
typedef struct {
    HarnessRecord record;
    float scale; /* for the constant factor of a depth bias */
} BiasScale;

#define SCALED(type) ((VkObjectType)((type) + 0x20000))

static struct {
    PFN_vkCreateImage create_image;
    PFN_vkCreateImageView create_view;
    PFN_vkCreateRenderPass create_pass;
    PFN_vkCreateRenderPass2 create_pass2, create_pass2_khr;
    PFN_vkCreateFramebuffer create_framebuffer;
    PFN_vkCreateGraphicsPipelines create_pipelines;
    PFN_vkCmdBindPipeline bind_pipeline;
    PFN_vkCmdSetDepthBias set_bias;
} next;

static bool replaced, scaled, has_shaders;
static float bias[3], bound_scale = 1;

static bool has_format(const HarnessDevice *device, VkFormat format)
{
    VkFormatProperties has;
    vkGetPhysicalDeviceFormatProperties(device->physical, format, &has);
    return has.optimalTilingFeatures & VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT;
}

VkFormat depth_formats_on(const HarnessDevice *device, VkFormat format)
{
    size_t given = 0;
    while (given < COUNT_OF(formats) && formats[given].format != format)
        given++;
    if (given == COUNT_OF(formats) || has_format(device, format))
        return format;
    VkImageAspectFlags aspects = vulkan_format(format)->aspects;
    for (size_t i = COUNT_OF(formats); i-- > 0;) {
        if (vulkan_format(formats[i].format)->aspects != (aspects | VK_IMAGE_ASPECT_DEPTH_BIT) ||
            !has_format(device, formats[i].format))
            continue;
        if (!formats[given].told)
            fprintf(stderr, "This device lacks VK_FORMAT_%s, so VK_FORMAT_%s stands in for it.%s\n",
                    formats[given].name, formats[i].name,
                    aspects & VK_IMAGE_ASPECT_DEPTH_BIT
                        ? " Depths and depth bias are rounded otherwise, and the replay may differ."
                        : "");
        replaced = formats[given].told = true;
        return formats[i].format;
    }
    return format;
}

bool depth_formats_replaced(void)
{
    return replaced;
}

static VkResult free_copies(VkResult result)
{
    commands_free_copies();
    return result;
}

static const VkFormat *replace_all(VkDevice device, const VkFormat *given, uint32_t count)
{
    VkFormat *list = commands_copy(given, count * sizeof *list);
    for (uint32_t i = 0; i < count; i++)
        list[i] = depth_formats_on(devices_find(device), list[i]);
    return list;
}

/* Returns the scale for a depth bias. A float's steps, in the far half of its range, are those of 24 bits. */
static float replace(VkDevice device, VkFormat *format)
{
    VkFormat given = *format;
    *format = depth_formats_on(devices_find(device), given);
    return *format != given && vulkan_format(given)->most_bits == 16 ? 256 : 1;
}

static float scale_of(VkObjectType type, uint64_t handle)
{
    const BiasScale *record = scaled ? records_lookup(SCALED(type), handle) : NULL;
    return record ? record->scale : 1;
}

/* A record outlives its object, until another has the handle. */
static void set_scale(VkDevice device, VkObjectType type, uint64_t handle, float scale)
{
    BiasScale *record = records_lookup(SCALED(type), handle);
    if (!record && scale != 1)
        record = records_add(SCALED(type), handle, device, sizeof *record);
    if (record)
        record->scale = scale;
    scaled |= scale != 1;
}

static VkResult create_image(VkDevice device, const VkImageCreateInfo *given, const VkAllocationCallbacks *allocator,
                             VkImage *image)
{
    VkImageCreateInfo info = *given;
    replace(device, &info.format);
    VkImageFormatListCreateInfo *list =
        info.format != given->format ? commands_edit_chain(&info.pNext, VK_STRUCTURE_TYPE_IMAGE_FORMAT_LIST_CREATE_INFO)
                                     : NULL;
    if (list)
        list->pViewFormats = replace_all(device, list->pViewFormats, list->viewFormatCount);
    return free_copies(next.create_image(device, &info, allocator, image));
}

static VkResult create_view(VkDevice device, const VkImageViewCreateInfo *given, const VkAllocationCallbacks *allocator,
                            VkImageView *view)
{
    VkImageViewCreateInfo info = *given;
    float scale = replace(device, &info.format);
    VkResult result = next.create_view(device, &info, allocator, view);
    if (result == VK_SUCCESS && (scaled || scale != 1))
        set_scale(device, VK_OBJECT_TYPE_IMAGE_VIEW, (uint64_t)*view, scale);
    return result;
}

#define CREATE_PASS(name, Info, Attachment)                                                                            \
    static VkResult name(VkDevice device, const Info *given, const VkAllocationCallbacks *allocator,                   \
                         VkRenderPass *pass)                                                                           \
    {                                                                                                                  \
        Info info = *given;                                                                                            \
        __typeof__(Attachment) *attachments =                                                                          \
            commands_copy(info.pAttachments, info.attachmentCount * sizeof *attachments);                              \
        float scale = 1;                                                                                               \
        for (uint32_t i = 0; i < info.attachmentCount; i++) {                                                          \
            float own = replace(device, &attachments[i].format);                                                       \
            scale = own > scale ? own : scale;                                                                         \
        }                                                                                                              \
        info.pAttachments = attachments;                                                                               \
        VkResult result = free_copies(next.name(device, &info, allocator, pass));                                      \
        if (result == VK_SUCCESS)                                                                                      \
            set_scale(device, VK_OBJECT_TYPE_RENDER_PASS, (uint64_t)*pass, scale);                                     \
        return result;                                                                                                 \
    }

CREATE_PASS(create_pass, VkRenderPassCreateInfo, VkAttachmentDescription)
CREATE_PASS(create_pass2, VkRenderPassCreateInfo2, VkAttachmentDescription2)
CREATE_PASS(create_pass2_khr, VkRenderPassCreateInfo2, VkAttachmentDescription2)

static VkResult create_framebuffer(VkDevice device, const VkFramebufferCreateInfo *given,
                                   const VkAllocationCallbacks *allocator, VkFramebuffer *framebuffer)
{
    VkFramebufferCreateInfo info = *given;
    VkFramebufferAttachmentsCreateInfo *imageless =
        replaced ? commands_edit_chain(&info.pNext, VK_STRUCTURE_TYPE_FRAMEBUFFER_ATTACHMENTS_CREATE_INFO) : NULL;
    if (imageless) {
        VkFramebufferAttachmentImageInfo *images =
            commands_copy(imageless->pAttachmentImageInfos, imageless->attachmentImageInfoCount * sizeof *images);
        for (uint32_t i = 0; i < imageless->attachmentImageInfoCount; i++)
            images[i].pViewFormats = replace_all(device, images[i].pViewFormats, images[i].viewFormatCount);
        imageless->pAttachmentImageInfos = images;
    }
    return free_copies(next.create_framebuffer(device, &info, allocator, framebuffer));
}

static bool has_dynamic_bias(const VkPipelineDynamicStateCreateInfo *dynamic)
{
    for (uint32_t i = 0; dynamic && i < dynamic->dynamicStateCount; i++)
        if (dynamic->pDynamicStates[i] == VK_DYNAMIC_STATE_DEPTH_BIAS)
            return true;
    return false;
}

/* Returns the scale for a bias that commands set. */
static float adapt_pipeline(VkDevice device, VkGraphicsPipelineCreateInfo *info)
{
    float scale = scale_of(VK_OBJECT_TYPE_RENDER_PASS, (uint64_t)info->renderPass);
    VkPipelineRenderingCreateInfo *targets =
        commands_edit_chain(&info->pNext, VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO);
    if (targets && !info->renderPass) {
        scale = replace(device, &targets->depthAttachmentFormat);
        replace(device, &targets->stencilAttachmentFormat);
    }
    if (scale != 1 && info->pRasterizationState) {
        VkPipelineRasterizationStateCreateInfo *raster = commands_copy(info->pRasterizationState, sizeof *raster);
        raster->depthBiasConstantFactor *= scale;
        info->pRasterizationState = raster;
    }
    return has_dynamic_bias(info->pDynamicState) ? scale : 1;
}

static VkResult create_pipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                 const VkGraphicsPipelineCreateInfo *given, const VkAllocationCallbacks *allocator,
                                 VkPipeline *pipelines)
{
    VkGraphicsPipelineCreateInfo *infos = commands_copy(given, count * sizeof *infos);
    float *scales = harness_allocate((count + 1) * sizeof *scales);
    for (uint32_t i = 0; i < count; i++)
        scales[i] = adapt_pipeline(device, &infos[i]);
    VkResult result = next.create_pipelines(device, cache, count, infos, allocator, pipelines);
    for (uint32_t i = 0; result == VK_SUCCESS && i < count; i++)
        set_scale(device, VK_OBJECT_TYPE_PIPELINE, (uint64_t)pipelines[i], scales[i]);
    free(scales);
    return free_copies(result);
}

static void set_bias(VkCommandBuffer commands, float constant, float clamp, float slope)
{
    memcpy(bias, (float[]){constant, clamp, slope}, sizeof bias);
    next.set_bias(commands, constant * bound_scale, clamp, slope);
}

static void rescale_bias(VkCommandBuffer commands, float scale)
{
    if (scale == bound_scale)
        return;
    bound_scale = scale;
    set_bias(commands, bias[0], bias[1], bias[2]);
}

/* The bias may have been set before the pipeline that says which depth it is for. A pipeline with a bias of its own
 * overrides what is set before it is bound. */
static void bind_pipeline(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipeline pipeline)
{
    if (point == VK_PIPELINE_BIND_POINT_GRAPHICS) {
        has_shaders = false;
        rescale_bias(commands, scale_of(VK_OBJECT_TYPE_PIPELINE, (uint64_t)pipeline));
    }
    next.bind_pipeline(commands, point, pipeline);
}

#ifdef HAS_vkCreateShadersEXT
/* Shader objects are for whichever depth the rendering has. */
static float rendering_scale = 1;

static PFN_vkCmdBindShadersEXT next_bind_shaders;
static void bind_shaders(VkCommandBuffer commands, uint32_t count, const VkShaderStageFlagBits *stages,
                         const VkShaderEXT *shaders)
{
    next_bind_shaders(commands, count, stages, shaders);
    has_shaders |= count > 1 || stages[0] != VK_SHADER_STAGE_COMPUTE_BIT;
    if (has_shaders)
        rescale_bias(commands, rendering_scale);
}

#define BEGIN_RENDERING(name)                                                                                          \
    static PFN_vkCmdBeginRendering next_##name;                                                                        \
    static void name(VkCommandBuffer commands, const VkRenderingInfo *info)                                            \
    {                                                                                                                  \
        const VkRenderingAttachmentInfo *depth = info->pDepthAttachment;                                               \
        rendering_scale = depth ? scale_of(VK_OBJECT_TYPE_IMAGE_VIEW, (uint64_t)depth->imageView) : 1;                 \
        if (has_shaders)                                                                                               \
            rescale_bias(commands, rendering_scale);                                                                   \
        next_##name(commands, info);                                                                                   \
    }

BEGIN_RENDERING(begin_rendering)
BEGIN_RENDERING(begin_rendering_khr)
#endif

void depth_formats_track(void)
{
    INTERCEPT(vkCreateImage, create_image, next.create_image);
    INTERCEPT(vkCreateImageView, create_view, next.create_view);
    INTERCEPT(vkCreateRenderPass, create_pass, next.create_pass);
    INTERCEPT(vkCreateRenderPass2, create_pass2, next.create_pass2);
    INTERCEPT(vkCreateRenderPass2KHR, create_pass2_khr, next.create_pass2_khr);
    INTERCEPT(vkCreateFramebuffer, create_framebuffer, next.create_framebuffer);
    INTERCEPT(vkCreateGraphicsPipelines, create_pipelines, next.create_pipelines);
    INTERCEPT(vkCmdBindPipeline, bind_pipeline, next.bind_pipeline);
    INTERCEPT(vkCmdSetDepthBias, set_bias, next.set_bias);
#ifdef HAS_vkCreateShadersEXT
    INTERCEPT(vkCmdBindShadersEXT, bind_shaders, next_bind_shaders);
    INTERCEPT(vkCmdBeginRendering, begin_rendering, next_begin_rendering);
    INTERCEPT(vkCmdBeginRenderingKHR, begin_rendering_khr, next_begin_rendering_khr);
#endif
}
