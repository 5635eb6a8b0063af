#include "capture/vulkan/contents/samples.h"

#include "capture/vulkan/base/formats.h"
#include "capture/vulkan/samples_spirv.h"
#include "common/model/vulkan_formats.h"

#include <string.h>

enum { GROUP_SIDE = 8 };

typedef struct SampleReader {
    LayerImage *image;
    LayerDevice *device;
    LayerQueue *queue;
    VkImageAspectFlagBits aspect;
    uint32_t texel_size;
    VkFormat format;
    ScratchImage copy;
    VkImageView view;
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool pool;
    VkDescriptorSet set;
    VkPipelineLayout layout;
    VkShaderModule shader;
    VkPipeline pipeline;
} SampleReader;

/* The shader's push constants. */
typedef struct SampleGrid {
    uint32_t width, height, layers, words_each;
} SampleGrid;

#define MAKE(reader, command, info, member)                                                                            \
    (NEXT((reader)->device, command)((reader)->device->handle, &(info), NULL, &(reader)->member) == VK_SUCCESS ||      \
     ((reader)->member = VK_NULL_HANDLE))

static bool make_set(SampleReader *reader)
{
    VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                  .image = reader->copy.image,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                                  .format = reader->format,
                                  .subresourceRange = {reader->aspect, 0, 1, 0, VK_REMAINING_ARRAY_LAYERS}};
    VkDescriptorSetLayoutBinding bindings[] = {
        {0, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL},
        {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL}};
    VkDescriptorSetLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, NULL, 0, 2,
                                              bindings};
    VkDescriptorPoolSize sizes[] = {{bindings[0].descriptorType, 1}, {bindings[1].descriptorType, 1}};
    VkDescriptorPoolCreateInfo pool = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, NULL, 0, 1, 2, sizes};
    if (!MAKE(reader, vkCreateImageView, view, view) ||
        !MAKE(reader, vkCreateDescriptorSetLayout, layout, set_layout) ||
        !MAKE(reader, vkCreateDescriptorPool, pool, pool))
        return false;
    VkDescriptorSetAllocateInfo set = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL, reader->pool, 1,
                                       &reader->set_layout};
    return NEXT(reader->device, vkAllocateDescriptorSets)(reader->device->handle, &set, &reader->set) == VK_SUCCESS;
}

static bool make_pipeline(SampleReader *reader)
{
    bool depth = reader->aspect == VK_IMAGE_ASPECT_DEPTH_BIT;
    VkShaderModuleCreateInfo shader = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                       .codeSize = depth ? sizeof spirv_read_depth : sizeof spirv_read_integers,
                                       .pCode = depth ? spirv_read_depth : spirv_read_integers};
    VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(SampleGrid)};
    VkPipelineLayoutCreateInfo layout = {
        VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, NULL, 0, 1, &reader->set_layout, 1, &range};
    if (!MAKE(reader, vkCreateShaderModule, shader, shader) || !MAKE(reader, vkCreatePipelineLayout, layout, layout))
        return false;
    VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                  .module = reader->shader,
                                                  .pName = "main"},
                                        .layout = reader->layout};
    return NEXT(reader->device, vkCreateComputePipelines)(reader->device->handle, VK_NULL_HANDLE, 1, &info, NULL,
                                                          &reader->pipeline) == VK_SUCCESS;
}

static void finish_reader(SampleReader *reader)
{
    LayerDevice *device = reader->device;
    if (transfer_is_hung(device))
        return;
    NEXT(device, vkDestroyPipeline)(device->handle, reader->pipeline, NULL);
    NEXT(device, vkDestroyShaderModule)(device->handle, reader->shader, NULL);
    NEXT(device, vkDestroyPipelineLayout)(device->handle, reader->layout, NULL);
    NEXT(device, vkDestroyDescriptorPool)(device->handle, reader->pool, NULL);
    NEXT(device, vkDestroyDescriptorSetLayout)(device->handle, reader->set_layout, NULL);
    NEXT(device, vkDestroyImageView)(device->handle, reader->view, NULL);
    transfer_scratch_finish(&reader->copy, device);
}

static bool holds_texels(const SampleReader *reader, uint32_t layer)
{
    return image_is_readable(image_subresource(reader->image, reader->aspect, 0, layer));
}

static void record_copy(const SampleReader *reader, VkCommandBuffer commands)
{
    const VkImageLayout target = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    LayerImage *image = reader->image;
    VkImageSubresourceRange all = {image->aspects, 0, 1, 0, VK_REMAINING_ARRAY_LAYERS};
    transfer_make_readable(image, false);
    transfer_barrier(reader->device, reader->copy.image, all, VK_IMAGE_LAYOUT_UNDEFINED, target);
    for (uint32_t layer = 0; layer < image->info.arrayLayers; layer++) {
        if (!holds_texels(reader, layer))
            continue;
        VkImageSubresourceLayers one = {reader->aspect, 0, layer, 1};
        NEXT(reader->device, vkCmdCopyImage)
        (commands, (VkImage)image->resource.object.handle,
         transfer_source_layout(image_subresource(image, reader->aspect, 0, layer)), reader->copy.image, target, 1,
         &(VkImageCopy){.srcSubresource = one, .dstSubresource = one, .extent = image->info.extent});
    }
    transfer_barrier(reader->device, reader->copy.image, all, target, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    transfer_make_readable(image, true);
}

static void record_dispatch(const SampleReader *reader, const Staging *staging, SampleGrid grid, size_t size)
{
    LayerDevice *device = reader->device;
    VkDescriptorImageInfo image = {VK_NULL_HANDLE, reader->view, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    VkDescriptorBufferInfo buffer = {staging->buffer, 0, size};
    VkWriteDescriptorSet writes[] = {{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, NULL, reader->set, 0, 0, 1,
                                      VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, &image, NULL, NULL},
                                     {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, NULL, reader->set, 1, 0, 1,
                                      VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, NULL, &buffer, NULL}};
    NEXT(device, vkUpdateDescriptorSets)(device->handle, COUNT_OF(writes), writes, 0, NULL);
    VkCommandBuffer commands = staging->commands;
    NEXT(device, vkCmdBindPipeline)(commands, VK_PIPELINE_BIND_POINT_COMPUTE, reader->pipeline);
    NEXT(device, vkCmdBindDescriptorSets)
    (commands, VK_PIPELINE_BIND_POINT_COMPUTE, reader->layout, 0, 1, &reader->set, 0, NULL);
    NEXT(device, vkCmdPushConstants)(commands, reader->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof grid, &grid);
    NEXT(device, vkCmdDispatch)
    (commands, (grid.width + GROUP_SIDE - 1) / GROUP_SIDE, (grid.height + GROUP_SIDE - 1) / GROUP_SIDE,
     grid.layers * reader->image->info.samples);
}

/* The shader gave a small texel a whole word, and read what nothing had written in a layer that holds no texels. */
static void pack(const SampleReader *reader, SampleGrid grid, size_t count, uint8_t *bytes)
{
    for (size_t i = 0; reader->texel_size < sizeof(uint32_t) && i < count; i++)
        memmove(bytes + i * reader->texel_size, bytes + i * sizeof(uint32_t), reader->texel_size);
    size_t plane = (size_t)grid.width * grid.height * reader->texel_size;
    for (uint32_t i = 0; i < grid.layers * reader->image->info.samples; i++)
        if (!holds_texels(reader, i % grid.layers))
            memset(bytes + i * plane, 0, plane);
}

static bool has_24_bit_depth(const SampleReader *reader)
{
    return reader->aspect == VK_IMAGE_ASPECT_DEPTH_BIT && vulkan_format(reader->format)->most_bits == 24;
}

/* A driver may turn 24 bits into a float by a rounded reciprocal. That makes far depths a step too deep, and they would
 * not be the same when written back. Reading one known depth tells. */
static bool reads_too_deep(const SampleReader *reader)
{
    const VkImageLayout target = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    const VkClearDepthStencilValue known = {0.875f, 0};
    VkImageSubresourceRange all = {reader->image->aspects, 0, 1, 0, VK_REMAINING_ARRAY_LAYERS};
    Staging staging;
    size_t size = reader->image->info.samples * sizeof(float);
    if (transfer_begin_on(reader->queue, size, &staging))
        return false;
    transfer_barrier(reader->device, reader->copy.image, all, VK_IMAGE_LAYOUT_UNDEFINED, target);
    NEXT(reader->device, vkCmdClearDepthStencilImage)(staging.commands, reader->copy.image, target, &known, 1, &all);
    transfer_barrier(reader->device, reader->copy.image, all, target, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    record_dispatch(reader, &staging, (SampleGrid){1, 1, 1, 1}, size);
    return !transfer_end(reader->device) && *(const float *)staging.bytes > known.depth;
}

static void correct_depths(float *depths, size_t count)
{
    const double deepest = 0xffffff, reciprocal = (float)(1 / deepest);
    for (size_t i = 0; i < count; i++)
        if (depths[i] > 0 && depths[i] < 1)
            depths[i] = (float)((((uint32_t)(2 * depths[i] / reciprocal) + 1) >> 1) / deepest);
}

static const char *read_aspect(SampleReader *reader, ReadPurpose purpose, LevelCallback *take)
{
    const VkImageCreateInfo *info = &reader->image->info;
    const VkPhysicalDeviceLimits *limits = &reader->device->properties.limits;
    VkSampleCountFlags readable = reader->aspect == VK_IMAGE_ASPECT_COLOR_BIT ? limits->sampledImageIntegerSampleCounts
                                  : reader->aspect == VK_IMAGE_ASPECT_DEPTH_BIT
                                      ? limits->sampledImageDepthSampleCounts
                                      : limits->sampledImageStencilSampleCounts;
    SampleGrid grid = {info->extent.width, info->extent.height, info->arrayLayers, (reader->texel_size + 3) / 4};
    size_t count = (size_t)grid.width * grid.height * grid.layers * info->samples;
    size_t size = count * grid.words_each * sizeof(uint32_t);
    if (!(readable & info->samples) || !reader->format || size > limits->maxStorageBufferRange)
        return "it is multisampled, and a shader on this device cannot read it";
    if (!transfer_scratch_init(&reader->copy, reader->image, reader->format, VK_IMAGE_USAGE_SAMPLED_BIT) ||
        !make_set(reader) || !make_pipeline(reader))
        return "the device has too little free memory";

    bool too_deep = purpose == READ_TO_RESTORE && has_24_bit_depth(reader) && reads_too_deep(reader);
    Staging staging;
    const char *failure = transfer_begin_on(reader->queue, size, &staging);
    if (failure)
        return failure;
    record_copy(reader, staging.commands);
    record_dispatch(reader, &staging, grid, size);
    failure = transfer_end(reader->device);
    if (failure)
        return failure;
    pack(reader, grid, count, staging.bytes);
    if (too_deep)
        correct_depths((float *)staging.bytes, count);
    take(reader->image,
         &(ImageLevel){.aspect = reader->aspect, .size = count * reader->texel_size, .texels = staging.bytes});
    return NULL;
}

const char *samples_read(LayerImage *image, LayerQueue *queue, ReadPurpose purpose, LevelCallback *take)
{
    const char *failure = NULL;
    for (VkImageAspectFlags left = image->aspects; left && !failure; left &= left - 1) {
        VkImageAspectFlagBits aspect = left & -left;
        uint32_t size =
            aspect == VK_IMAGE_ASPECT_DEPTH_BIT ? sizeof(float) : formats_block(image->info.format, aspect).size;
        SampleReader reader = {.image = image,
                               .device = image->resource.object.device,
                               .queue = queue,
                               .aspect = aspect,
                               .texel_size = size,
                               .format = aspect == VK_IMAGE_ASPECT_COLOR_BIT ? (VkFormat)vulkan_format_of_integers(size)
                                                                             : image->info.format};
        failure = read_aspect(&reader, purpose, take);
        finish_reader(&reader);
    }
    return failure;
}
