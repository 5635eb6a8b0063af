#include "vulkan/depth_copies.h"

#include "samples_spirv.h"
#include "vulkan/compute.h"
#include "vulkan/depth_formats.h"
#include "vulkan/resources.h"
#include "vulkan_formats.h"

#include <stdlib.h>
#include <string.h>

enum { GROUP_PAIRS = 64, MOST_GROUPS = 4096 };

/* The start of the shader's buffer. The texels that it reads follow, and then those that it writes. */
typedef struct {
    uint32_t pairs, from_bits, to_bits, to_start;
} Conversion;

typedef struct {
    HarnessRecord record;
    HarnessCompute compute;
} Converter;

/* Lasts until its command buffer is begun again. */
typedef struct Scratch {
    struct Scratch *next;
    VkDevice device;
    VkCommandBuffer commands;
    VkBuffer buffer;
    VkDescriptorSet set;
} Scratch;

/* A binding of the frame's for compute, which the shader's own disturb and which is then made again. Its arrays follow
 * it in memory. */
typedef struct Binding {
    struct Binding *next;
    VkPipeline pipeline;
    uint64_t shader;
    VkPipelineLayout layout;
    uint32_t first, count, offset_count;
    const VkDescriptorSet *sets;
    const uint32_t *offsets;
    VkWriteDescriptorSet write; /* if it has a count */
    PFN_vkCmdPushDescriptorSetKHR push;
    enum { NOT_IN_BUFFER, IN_BUFFER, EMBEDDED } placing; /* of one set, whose place follows */
    uint32_t buffer;
    VkDeviceSize offset;
} Binding;

static struct {
    PFN_vkBeginCommandBuffer begin;
    PFN_vkCmdBindPipeline bind_pipeline;
    PFN_vkCmdBindDescriptorSets bind_sets;
    PFN_vkCmdPushDescriptorSetKHR push_set, push_set_khr;
#ifdef VK_EXT_descriptor_buffer
    PFN_vkCmdSetDescriptorBufferOffsetsEXT set_offsets;
    PFN_vkCmdBindDescriptorBufferEmbeddedSamplersEXT embed_samplers;
#endif
    PFN_vkCmdCopyBufferToImage upload;
    PFN_vkCmdCopyImageToBuffer download;
    PFN_vkCmdCopyBufferToImage2 upload2, upload2_khr;
    PFN_vkCmdCopyImageToBuffer2 download2, download2_khr;
} next;

static Scratch *scratches;
static Binding *bindings, **bindings_end = &bindings;

static VkResult begin(VkCommandBuffer commands, const VkCommandBufferBeginInfo *info)
{
    VkResult result = next.begin(commands, info);
    for (Binding *gone; (gone = bindings); free(gone))
        bindings = gone->next;
    bindings_end = &bindings;
    for (Scratch **link = &scratches, *it; (it = *link);) {
        if (it->commands != commands) {
            link = &it->next;
            continue;
        }
        free_descriptor_set(it->set);
        vkDestroyBuffer(it->device, it->buffer, NULL);
        *link = it->next;
        free(it);
    }
    return result;
}

static bool is_noted(VkPipelineBindPoint point)
{
    return point == VK_PIPELINE_BIND_POINT_COMPUTE && depth_formats_replaced();
}

static Binding *add_binding(Binding binding, const void *array, size_t size, size_t more)
{
    Binding *added = *bindings_end = harness_allocate(sizeof *added + size + more);
    *added = binding;
    if (size)
        memcpy(added + 1, array, size);
    bindings_end = &added->next;
    return added;
}

static void bind_pipeline(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipeline pipeline)
{
    if (is_noted(point))
        add_binding((Binding){.pipeline = pipeline}, NULL, 0, 0);
    next.bind_pipeline(commands, point, pipeline);
}

#ifdef HAS_vkCreateShadersEXT
static PFN_vkCmdBindShadersEXT next_bind_shaders;
static void bind_shaders(VkCommandBuffer commands, uint32_t count, const VkShaderStageFlagBits *stages,
                         const VkShaderEXT *shaders)
{
    for (uint32_t i = 0; shaders && i < count; i++)
        if (stages[i] == VK_SHADER_STAGE_COMPUTE_BIT && shaders[i] && is_noted(VK_PIPELINE_BIND_POINT_COMPUTE))
            add_binding((Binding){.shader = (uint64_t)shaders[i]}, NULL, 0, 0);
    next_bind_shaders(commands, count, stages, shaders);
}
#endif

static void bind_sets(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipelineLayout layout, uint32_t first,
                      uint32_t count, const VkDescriptorSet *sets, uint32_t offset_count, const uint32_t *offsets)
{
    if (is_noted(point)) {
        size_t size = count * sizeof(VkDescriptorSet), more = offset_count * sizeof *offsets;
        Binding *added =
            add_binding((Binding){.layout = layout, .first = first, .count = count, .offset_count = offset_count}, sets,
                        size, more);
        added->sets = (const VkDescriptorSet *)(added + 1);
        added->offsets = more ? memcpy((char *)(added + 1) + size, offsets, more) : NULL;
    }
    next.bind_sets(commands, point, layout, first, count, sets, offset_count, offsets);
}

static void push_by(PFN_vkCmdPushDescriptorSetKHR push, VkCommandBuffer commands, VkPipelineBindPoint point,
                    VkPipelineLayout layout, uint32_t set, uint32_t count, const VkWriteDescriptorSet *writes)
{
    for (uint32_t i = 0; is_noted(point) && i < count; i++) {
        const VkWriteDescriptorSet *it = &writes[i];
        const void *array = it->pImageInfo ? (const void *)it->pImageInfo : it->pBufferInfo;
        size_t each = it->pImageInfo ? sizeof *it->pImageInfo : array ? sizeof *it->pBufferInfo : sizeof(VkBufferView);
        Binding *added = add_binding((Binding){.layout = layout, .first = set, .write = *it, .push = push},
                                     array ? array : it->pTexelBufferView, each * it->descriptorCount, 0);
        added->write.pNext = NULL;
        added->write.pImageInfo = (const void *)(added + 1);
        added->write.pBufferInfo = (const void *)(added + 1);
        added->write.pTexelBufferView = (const void *)(added + 1);
    }
    push(commands, point, layout, set, count, writes);
}

#define PUSH_SET(name)                                                                                                 \
    static void name(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipelineLayout layout, uint32_t set,       \
                     uint32_t count, const VkWriteDescriptorSet *writes)                                               \
    {                                                                                                                  \
        push_by(next.name, commands, point, layout, set, count, writes);                                               \
    }

PUSH_SET(push_set_khr)
#ifdef HAS_vkCmdPushDescriptorSet
PUSH_SET(push_set)
#endif

#ifdef VK_EXT_descriptor_buffer
static void set_offsets(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipelineLayout layout, uint32_t first,
                        uint32_t count, const uint32_t *buffers, const VkDeviceSize *offsets)
{
    for (uint32_t i = 0; is_noted(point) && i < count; i++)
        add_binding(
            (Binding){
                .layout = layout, .first = first + i, .placing = IN_BUFFER, .buffer = buffers[i], .offset = offsets[i]},
            NULL, 0, 0);
    next.set_offsets(commands, point, layout, first, count, buffers, offsets);
}

static void embed_samplers(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipelineLayout layout, uint32_t set)
{
    if (is_noted(point))
        add_binding((Binding){.layout = layout, .first = set, .placing = EMBEDDED}, NULL, 0, 0);
    next.embed_samplers(commands, point, layout, set);
}
#endif

static void bind_again(VkCommandBuffer commands)
{
    const VkPipelineBindPoint point = VK_PIPELINE_BIND_POINT_COMPUTE;
    for (const Binding *it = bindings; it; it = it->next) {
        if (it->pipeline)
            next.bind_pipeline(commands, point, it->pipeline);
#ifdef VK_EXT_descriptor_buffer
        else if (it->placing == IN_BUFFER)
            next.set_offsets(commands, point, it->layout, it->first, 1, &it->buffer, &it->offset);
        else if (it->placing == EMBEDDED)
            next.embed_samplers(commands, point, it->layout, it->first);
#endif
#ifdef HAS_vkCreateShadersEXT
        else if (it->shader)
            next_bind_shaders(commands, 1, &(VkShaderStageFlagBits){VK_SHADER_STAGE_COMPUTE_BIT},
                              &(VkShaderEXT){(VkShaderEXT)it->shader});
#endif
        else if (it->write.descriptorCount)
            it->push(commands, point, it->layout, it->first, 1, &it->write);
        else
            next.bind_sets(commands, point, it->layout, it->first, it->count, it->sets, it->offset_count, it->offsets);
    }
}

static const HarnessCompute *converter_of(VkDevice device)
{
    Converter *it = records_lookup(VK_OBJECT_TYPE_DEVICE, (uint64_t)device);
    if (!it) {
        it = records_add(VK_OBJECT_TYPE_DEVICE, (uint64_t)device, device, sizeof *it);
        it->compute = compute_create(device, sizeof spirv_convert_depth, spirv_convert_depth, 1,
                                     &(VkDescriptorType){VK_DESCRIPTOR_TYPE_STORAGE_BUFFER}, 0);
    }
    return &it->compute;
}

static const Scratch *add_scratch(VkCommandBuffer commands, HarnessDevice *device, VkDeviceSize size)
{
    Scratch *scratch = harness_allocate(sizeof *scratch);
    *scratch =
        (Scratch){scratches, device->handle, commands,
                  (VkBuffer)resources_create_buffer(device, size, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT)->record.handle,
                  allocate_descriptor_set(converter_of(device->handle)->set_layout, 0)};
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstSet = scratch->set,
                                  .descriptorCount = 1,
                                  .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                  .pBufferInfo = &(VkDescriptorBufferInfo){scratch->buffer, 0, VK_WHOLE_SIZE}};
    vkUpdateDescriptorSets(device->handle, 1, &write, 0, NULL);
    return scratches = scratch;
}

static void convert(const Scratch *scratch, Conversion conversion)
{
    const HarnessCompute *converter = converter_of(scratch->device);
    VkCommandBuffer commands = scratch->commands;
    uint32_t groups = conversion.pairs / GROUP_PAIRS + 1;
    vkCmdUpdateBuffer(commands, scratch->buffer, 0, sizeof conversion, &conversion);
    commands_full_barrier(commands);
    next.bind_pipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, converter->pipeline);
    next.bind_sets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, converter->layout, 0, 1, &scratch->set, 0, NULL);
    vkCmdDispatch(commands, groups < MOST_GROUPS ? groups : MOST_GROUPS, 1, 1);
    commands_full_barrier(commands);
    bind_again(commands);
}

/* One region of a copy, in either direction. */
typedef struct {
    VkCommandBuffer commands;
    VkBuffer buffer;
    VkImage image;
    VkImageLayout layout;
    bool uploads;
} DepthCopy;

static void copy_plainly(DepthCopy copy, VkBuffer buffer, VkBufferImageCopy region)
{
    if (copy.uploads)
        next.upload(copy.commands, buffer, copy.image, copy.layout, 1, &region);
    else
        next.download(copy.commands, copy.image, copy.layout, buffer, 1, &region);
}

/* Between the frame's buffer and rows with no padding at `start` of the scratch buffer. */
static void copy_rows(DepthCopy copy, VkBufferImageCopy region, size_t texel, VkBuffer scratch, VkDeviceSize start)
{
    VkExtent3D size = region.imageExtent;
    VkDeviceSize pitch = (region.bufferRowLength ? region.bufferRowLength : size.width) * texel;
    VkDeviceSize height = region.bufferImageHeight ? region.bufferImageHeight : size.height;
    uint32_t rows = size.height * region.imageSubresource.layerCount;
    VkBufferCopy *parts = harness_allocate(rows * sizeof *parts);
    for (uint32_t row = 0; row < rows; row++) {
        VkDeviceSize outer = region.bufferOffset + (row / size.height * height + row % size.height) * pitch;
        VkDeviceSize inner = start + texel * row * size.width;
        parts[row] = (VkBufferCopy){copy.uploads ? outer : inner, copy.uploads ? inner : outer, texel * size.width};
    }
    vkCmdCopyBuffer(copy.commands, copy.uploads ? copy.buffer : scratch, copy.uploads ? scratch : copy.buffer, rows,
                    parts);
    free(parts);
}

static void copy_region(DepthCopy copy, VkBufferImageCopy region)
{
    const HarnessVkImage *image = resources_find_image(copy.image);
    const VulkanFormat *given = vulkan_format(image->info.format);
    const VulkanFormat *real = vulkan_format(depth_formats_on(image->record.device, image->info.format));
    if (region.imageSubresource.aspectMask != VK_IMAGE_ASPECT_DEPTH_BIT) {
        copy_plainly(copy, copy.buffer, region);
        return;
    }
    if (region.imageSubresource.layerCount == VK_REMAINING_ARRAY_LAYERS)
        region.imageSubresource.layerCount = image->info.arrayLayers - region.imageSubresource.baseArrayLayer;
    uint32_t pairs =
        (region.imageExtent.width * region.imageExtent.height * region.imageSubresource.layerCount + 1) / 2;
    VkDeviceSize half = (VkDeviceSize)pairs * 8, source = sizeof(Conversion), target = source + half;
    const Scratch *scratch = add_scratch(copy.commands, image->record.device, target + half);
    VkBufferImageCopy packed = {
        copy.uploads ? target : source, 0, 0, region.imageSubresource, region.imageOffset, region.imageExtent};
    /* The frame's barriers may be for one kind of copy only. */
    commands_full_barrier(copy.commands);
    if (copy.uploads) {
        copy_rows(copy, region, given->block_size, scratch->buffer, source);
        convert(scratch, (Conversion){pairs, given->most_bits, real->most_bits, 2 * pairs});
        copy_plainly(copy, scratch->buffer, packed);
    } else {
        copy_plainly(copy, scratch->buffer, packed);
        convert(scratch, (Conversion){pairs, real->most_bits, given->most_bits, 2 * pairs});
        copy_rows(copy, region, given->block_size, scratch->buffer, target);
    }
}

static bool has_stand_in(VkImage handle)
{
    const HarnessVkImage *image = depth_formats_replaced() ? resources_find_image(handle) : NULL;
    return image && depth_formats_on(image->record.device, image->info.format) != image->info.format;
}

/* The two forms of a region have the same members in different places. */
#define COPY_REGIONS(copy, regions, count)                                                                             \
    for (uint32_t i = 0; i < (count); i++)                                                                             \
    copy_region(copy, (VkBufferImageCopy){(regions)[i].bufferOffset, (regions)[i].bufferRowLength,                     \
                                          (regions)[i].bufferImageHeight, (regions)[i].imageSubresource,               \
                                          (regions)[i].imageOffset, (regions)[i].imageExtent})

static void upload(VkCommandBuffer commands, VkBuffer buffer, VkImage image, VkImageLayout layout, uint32_t count,
                   const VkBufferImageCopy *regions)
{
    if (has_stand_in(image))
        COPY_REGIONS(((DepthCopy){commands, buffer, image, layout, true}), regions, count);
    else
        next.upload(commands, buffer, image, layout, count, regions);
}

static void download(VkCommandBuffer commands, VkImage image, VkImageLayout layout, VkBuffer buffer, uint32_t count,
                     const VkBufferImageCopy *regions)
{
    if (has_stand_in(image))
        COPY_REGIONS(((DepthCopy){commands, buffer, image, layout, false}), regions, count);
    else
        next.download(commands, image, layout, buffer, count, regions);
}

#define SECOND_FORM(name, Info, buffer, image, uploads)                                                                \
    static void name(VkCommandBuffer commands, const Info *info)                                                       \
    {                                                                                                                  \
        DepthCopy copy = {commands, info->buffer, info->image, info->image##Layout, uploads};                          \
        if (has_stand_in(info->image))                                                                                 \
            COPY_REGIONS(copy, info->pRegions, info->regionCount);                                                     \
        else                                                                                                           \
            next.name(commands, info);                                                                                 \
    }

SECOND_FORM(upload2, VkCopyBufferToImageInfo2, srcBuffer, dstImage, true)
SECOND_FORM(upload2_khr, VkCopyBufferToImageInfo2, srcBuffer, dstImage, true)
SECOND_FORM(download2, VkCopyImageToBufferInfo2, dstBuffer, srcImage, false)
SECOND_FORM(download2_khr, VkCopyImageToBufferInfo2, dstBuffer, srcImage, false)

void depth_copies_track(void)
{
    INTERCEPT(vkBeginCommandBuffer, begin, next.begin);
    INTERCEPT(vkCmdBindPipeline, bind_pipeline, next.bind_pipeline);
#ifdef HAS_vkCreateShadersEXT
    INTERCEPT(vkCmdBindShadersEXT, bind_shaders, next_bind_shaders);
#endif
    INTERCEPT(vkCmdBindDescriptorSets, bind_sets, next.bind_sets);
    INTERCEPT(vkCmdPushDescriptorSetKHR, push_set_khr, next.push_set_khr);
#ifdef HAS_vkCmdPushDescriptorSet
    INTERCEPT(vkCmdPushDescriptorSet, push_set, next.push_set);
#endif
#ifdef VK_EXT_descriptor_buffer
    INTERCEPT(vkCmdSetDescriptorBufferOffsetsEXT, set_offsets, next.set_offsets);
    INTERCEPT(vkCmdBindDescriptorBufferEmbeddedSamplersEXT, embed_samplers, next.embed_samplers);
#endif
    INTERCEPT(vkCmdCopyBufferToImage, upload, next.upload);
    INTERCEPT(vkCmdCopyImageToBuffer, download, next.download);
    INTERCEPT(vkCmdCopyBufferToImage2, upload2, next.upload2);
    INTERCEPT(vkCmdCopyBufferToImage2KHR, upload2_khr, next.upload2_khr);
    INTERCEPT(vkCmdCopyImageToBuffer2, download2, next.download2);
    INTERCEPT(vkCmdCopyImageToBuffer2KHR, download2_khr, next.download2_khr);
}
