#include "inspect/vulkan/readback.h"

#include "inspect/dump.h"
#include "inspect/vulkan/watcher.h"
#include "os/variables.h"
#include "vulkan/layouts.h"
#include "vulkan_formats.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 16 << 20, ROOM_BYTES = 256 << 20, MOST_LOOKS = 4096 };

typedef struct {
    HarnessLook look;   /* event 0 for a part of a dump */
    HarnessImage image; /* no width for a buffer, no texels for no image */
    VkFormat format;    /* of the texels as they are copied */
    size_t count;       /* texels, or a buffer's bytes */
} Copy;

/* An image that others are resolved or converted into. */
typedef struct Intermediate {
    struct Intermediate *next;
    HarnessVkImage *image;
} Intermediate;

static Copy *copies;
static size_t copy_count, copy_room;
static HarnessBuffer **chunks;
static size_t chunk_count, chunks_in_use, chunk_used, bytes_used;
static Intermediate *intermediates;

bool readback_has_room(void)
{
    return bytes_used < ROOM_BYTES && copy_count < MOST_LOOKS;
}

static Copy *add_copy(void)
{
    if (copy_count == copy_room) {
        copy_room = 2 * copy_room + 64;
        copies = harness_resize(copies, copy_room * sizeof *copies);
    }
    copies[copy_count] = (Copy){0};
    return &copies[copy_count++];
}

static void destroy_chunks_from(size_t first)
{
    while (chunk_count > first) {
        const HarnessBuffer *chunk = chunks[--chunk_count];
        vkDestroyBuffer(chunk->record.device->handle, (VkBuffer)chunk->record.handle, NULL);
    }
}

/* Those of the frame before are used again, since the system takes longer to give memory than a copy to fill it. */
static const HarnessBuffer *next_chunk(HarnessDevice *device, size_t size)
{
    const HarnessBuffer *kept = chunks_in_use < chunk_count ? chunks[chunks_in_use] : NULL;
    if (!kept || kept->record.device != device || kept->size < size) {
        destroy_chunks_from(chunks_in_use);
        chunks = harness_resize(chunks, (chunk_count + 1) * sizeof(HarnessBuffer *));
        chunks[chunk_count++] = resources_create_readback(device, size > CHUNK_BYTES ? size : CHUNK_BYTES);
    }
    chunk_used = 0;
    return chunks[chunks_in_use++];
}

static VkBuffer reserve(HarnessDevice *device, size_t size, VkDeviceSize *offset, void **mapped)
{
    const HarnessBuffer *last = chunks_in_use ? chunks[chunks_in_use - 1] : NULL;
    if (!last || last->record.device != device || chunk_used + size > last->size)
        last = next_chunk(device, size);
    *offset = chunk_used;
    *mapped = last->backing.mapped + chunk_used;
    chunk_used += (size + 15) & ~(size_t)15;
    bytes_used += size;
    return (VkBuffer)last->record.handle;
}

/* What a colour format is converted to: bytes where those lose nothing, else 32 bits a channel. */
static VkFormat plain_format_for(VkFormat format)
{
    const VulkanFormat *layout = vulkan_format(format);
    bool bytes = layout->most_bits ? layout->most_bits <= 8 : strlen(layout->channels) >= 3;
    if (format == VK_FORMAT_B8G8R8A8_UNORM || format == VK_FORMAT_B8G8R8A8_SRGB)
        return format;
    if (layout->numeric == VULKAN_UINT || layout->numeric == VULKAN_SINT)
        return layout->numeric == VULKAN_UINT ? VK_FORMAT_R32G32B32A32_UINT : VK_FORMAT_R32G32B32A32_SINT;
    if (bytes && (layout->numeric == VULKAN_UNORM || layout->numeric == VULKAN_SRGB))
        return layout->numeric == VULKAN_UNORM ? VK_FORMAT_R8G8B8A8_UNORM : VK_FORMAT_R8G8B8A8_SRGB;
    return VK_FORMAT_R32G32B32A32_SFLOAT;
}

static HarnessTexels kind_of(VkFormat format)
{
    if (!(vulkan_format(format)->aspects & VK_IMAGE_ASPECT_COLOR_BIT))
        return HARNESS_DEPTH;
    return vulkan_format(format)->most_bits > 8 ? HARNESS_RGBA_FLOAT : HARNESS_RGBA8;
}

static HarnessVkImage *intermediate_for(VkCommandBuffer commands, HarnessDevice *device, VkFormat format,
                                        VkExtent3D extent)
{
    Intermediate **place = &intermediates;
    while (*place && ((*place)->image->record.device != device || (*place)->image->info.format != format ||
                      memcmp(&(*place)->image->info.extent, &extent, sizeof extent) != 0))
        place = &(*place)->next;
    if (!*place) {
        HarnessVkImage model = {.record.device = device, .info = {.extent = extent, .samples = VK_SAMPLE_COUNT_1_BIT}};
        *place = harness_allocate(sizeof **place);
        (*place)->image = resources_create_image_like(&model, format, 0);
    }
    /* From undefined each time, since the buffer that last used it may never have been submitted. */
    *layouts_of((*place)->image, VK_IMAGE_ASPECT_COLOR_BIT, 0, 0) = VK_IMAGE_LAYOUT_UNDEFINED;
    layouts_transition(commands, (*place)->image, layouts_whole_range((*place)->image), VK_IMAGE_LAYOUT_GENERAL);
    return (*place)->image;
}

/* The texels that are on their way out. */
typedef struct {
    const HarnessVkImage *image;
    VkImageLayout layout;
    VkImageSubresourceLayers layers;
    VkOffset3D offset;
} CopySource;

static CopySource convert(VkCommandBuffer commands, CopySource from, VkFormat format, VkExtent3D extent)
{
    CopySource to = {intermediate_for(commands, from.image->record.device, format, extent),
                     VK_IMAGE_LAYOUT_GENERAL,
                     {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                     {0}};
    VkImage source = (VkImage)from.image->record.handle, converted = (VkImage)to.image->record.handle;
    VkOffset3D size = {(int32_t)extent.width, (int32_t)extent.height, 1};
    VkOffset3D end = {from.offset.x + size.x, from.offset.y + size.y, from.offset.z + 1};
    if (from.image->info.samples > 1)
        vkCmdResolveImage(commands, source, from.layout, converted, to.layout, 1,
                          &(VkImageResolve){from.layers, from.offset, to.layers, {0}, extent});
    else
        vkCmdBlitImage(commands, source, from.layout, converted, to.layout, 1,
                       &(VkImageBlit){from.layers, {from.offset, end}, to.layers, {{0}, size}}, VK_FILTER_NEAREST);
    commands_full_barrier(commands);
    return to;
}

static void copy_out(VkCommandBuffer commands, CopySource source, VkExtent3D extent, Copy *copy)
{
    if (source.image->info.samples > 1)
        source = convert(commands, source, source.image->info.format, extent);
    if (source.image->info.format != copy->format)
        source = convert(commands, source, copy->format, extent);
    VkBufferImageCopy region = {.imageSubresource = source.layers, .imageOffset = source.offset, .imageExtent = extent};
    copy->count = (size_t)extent.width * extent.height;
    VkBuffer buffer = reserve(source.image->record.device, copy->count * harness_image_texel_size(copy->image.kind),
                              &region.bufferOffset, &copy->image.texels);
    vkCmdCopyImageToBuffer(commands, (VkImage)source.image->record.handle, source.layout, buffer, 1, &region);
}

static bool can_read(const HarnessVkImage *image, VkFormat as)
{
    if (!(image->aspects & VK_IMAGE_ASPECT_COLOR_BIT))
        return image->aspects & VK_IMAGE_ASPECT_DEPTH_BIT && image->info.samples == 1;
    VkFormatProperties has;
    vkGetPhysicalDeviceFormatProperties(image->record.device->physical, image->info.format, &has);
    return image->info.format == as ||
           (image->info.tiling ? has.linearTilingFeatures : has.optimalTilingFeatures) & VK_FORMAT_FEATURE_BLIT_SRC_BIT;
}

static void read_surface(VkCommandBuffer commands, HarnessVkSurface surface, Copy *copy)
{
    HarnessVkImage *image = surface.image;
    bool volume = image->info.imageType == VK_IMAGE_TYPE_3D;
    VkExtent3D extent = resources_image_extent(image, surface.level);
    CopySource source = {image,
                         VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                         {image->aspects & -image->aspects, surface.level, volume ? 0 : surface.layer, 1},
                         {0, 0, volume ? (int32_t)surface.layer : 0}};
    copy->format =
        image->aspects & VK_IMAGE_ASPECT_COLOR_BIT ? plain_format_for(image->info.format) : image->info.format;
    copy->image =
        (HarnessImage){.width = (int)extent.width, .height = (int)extent.height, .kind = kind_of(copy->format)};
    surfaces_name(surface, copy->image.name, sizeof copy->image.name);
    extent.depth = 1;
    if (copy->look.event) {
        source.offset.x = copy->look.area.x;
        source.offset.y = copy->look.area.y;
        extent.width = (uint32_t)(copy->image.width = copy->look.area.width);
        extent.height = (uint32_t)(copy->image.height = copy->look.area.height);
    }
    VkImageSubresourceRange range = {image->aspects, surface.level, 1, source.layers.baseArrayLayer, 1};
    VkImageLayout layout = *layouts_of(image, source.layers.aspectMask, surface.level, range.baseArrayLayer);
    VkImageLayout stencil = *layouts_of(image, VK_IMAGE_ASPECT_STENCIL_BIT, surface.level, range.baseArrayLayer);
    if (layout == VK_IMAGE_LAYOUT_UNDEFINED || layout == VK_IMAGE_LAYOUT_PREINITIALIZED)
        return;
    if (!can_read(image, copy->format)) {
        if (!copy->look.event)
            fprintf(stderr, "replay: %s is left out of the dump: the driver does not let it be read\n",
                    copy->image.name);
        return;
    }
    commands_full_barrier(commands);
    layouts_transition(commands, image, range, source.layout);
    copy_out(commands, source, extent, copy);
    if (image->aspects & VK_IMAGE_ASPECT_STENCIL_BIT && stencil != layout && stencil != VK_IMAGE_LAYOUT_UNDEFINED) {
        range.aspectMask = VK_IMAGE_ASPECT_STENCIL_BIT;
        layouts_transition(commands, image, range, stencil);
        range.aspectMask = VK_IMAGE_ASPECT_DEPTH_BIT;
    }
    layouts_transition(commands, image, range, layout);
}

void readback_look(VkCommandBuffer commands, HarnessVkSurface surface, const HarnessLook *look)
{
    Copy *copy = add_copy();
    copy->look = *look;
    if (!surface.image)
        return;
    read_surface(commands, surface, copy);
    commands_full_barrier(commands);
}

static void dump_image(VkCommandBuffer commands, HarnessVkImage *image)
{
    for (uint32_t level = 0; level < image->info.mipLevels; level++)
        for (uint32_t layer = 0; layer < image->info.arrayLayers * resources_image_extent(image, level).depth; layer++)
            read_surface(commands, (HarnessVkSurface){image, level, layer}, add_copy());
}

static void dump_buffer(VkCommandBuffer commands, const HarnessBuffer *buffer, const char *name)
{
    Copy *copy = add_copy();
    VkBufferCopy region = {.size = buffer->size};
    VkBuffer to = reserve(buffer->record.device, buffer->size, &region.dstOffset, &copy->image.texels);
    copy->count = buffer->size;
    snprintf(copy->image.name, sizeof copy->image.name, "%s", name);
    vkCmdCopyBuffer(commands, (VkBuffer)buffer->record.handle, to, 1, &region);
}

/* The harness's own images and buffers are in no variable. */
static const char *variable_of(const HarnessRecord *record, const HarnessDevice *device)
{
    return record->device == device ? harness_variables_at(record->variable) : NULL;
}

void readback_dump(VkCommandBuffer commands, const HarnessDevice *device)
{
    commands_full_barrier(commands);
    for (HarnessBuffer *buffer = NULL; (buffer = records_next(VK_OBJECT_TYPE_BUFFER, buffer));)
        if (variable_of(&buffer->record, device))
            dump_buffer(commands, buffer, variable_of(&buffer->record, device));
    for (HarnessVkImage *image = NULL; (image = records_next(VK_OBJECT_TYPE_IMAGE, image));)
        if (variable_of(&image->record, device))
            dump_image(commands, image);
    commands_full_barrier(commands);
}

static HarnessCoding coding_of(const Copy *copy)
{
    const VulkanFormat *format = vulkan_format(copy->format);
    if (copy->image.kind == HARNESS_RGBA8)
        return *format->channels == 'B' ? HARNESS_BLUE_FIRST : HARNESS_AS_KIND;
    if (copy->image.kind == HARNESS_DEPTH)
        return format->most_bits == 16 ? HARNESS_UNORM16 : format->most_bits == 24 ? HARNESS_UNORM24 : HARNESS_AS_KIND;
    if (format->numeric == VULKAN_UINT || format->numeric == VULKAN_SINT)
        return format->numeric == VULKAN_UINT ? HARNESS_UINT32 : HARNESS_SINT32;
    return HARNESS_AS_KIND;
}

static void deliver(const Copy *copy)
{
    bool is_image = copy->image.texels && copy->image.width;
    HarnessRawImage raw = {.image = copy->image, .coding = is_image ? coding_of(copy) : HARNESS_AS_KIND};
    if (copy->look.event) {
        copy->look.take(&copy->look, is_image ? &raw : NULL);
    } else if (is_image) {
        HarnessImage image = harness_image_decode(&raw);
        harness_dump_image(&image);
        free(image.texels);
    } else if (copy->image.texels) {
        harness_dump_bytes(copy->image.name, copy->image.texels, copy->count);
    }
}

void readback_deliver(void)
{
    for (size_t i = 0; i < chunks_in_use; i++)
        resources_read_back(chunks[i]);
    for (const Copy *copy = copies; copy < copies + copy_count; copy++)
        deliver(copy);
    copy_count = bytes_used = chunks_in_use = 0;
}

WATCHER(VkResult, vkCreateImage, VkDevice device, const VkImageCreateInfo *given,
        const VkAllocationCallbacks *allocator, VkImage *image)
{
    VkImageCreateInfo info = *given;
    info.usage =
        (info.usage & ~(VkImageUsageFlags)VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT) | VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    return next_vkCreateImage(device, &info, allocator, image);
}

WATCHER(VkResult, vkCreateBuffer, VkDevice device, const VkBufferCreateInfo *given,
        const VkAllocationCallbacks *allocator, VkBuffer *buffer)
{
    VkBufferCreateInfo info = *given;
    info.usage |= VK_BUFFER_USAGE_TRANSFER_SRC_BIT;
    return next_vkCreateBuffer(device, &info, allocator, buffer);
}

void readback_track(void)
{
    WATCH(vkCreateImage);
    WATCH(vkCreateBuffer);
}
