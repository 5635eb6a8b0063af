/* Copies images and buffers out in the middle of a frame, into memory that is read once the frame has run. */
#include "watch.h"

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
typedef struct Bench {
    struct Bench *next;
    Image *image;
} Bench;

static Copy *copies;
static size_t copy_count, copy_room;
static Buffer **chunks;
static size_t chunk_count, chunk_used, bytes_used;
static Bench *benches;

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

static VkBuffer reserve(Device *device, size_t size, VkDeviceSize *offset, void **mapped)
{
    const Buffer *last = chunk_count ? chunks[chunk_count - 1] : NULL;
    if (!last || last->record.device != device || chunk_used + size > last->size) {
        chunks = harness_resize(chunks, (chunk_count + 1) * sizeof(Buffer *));
        last = chunks[chunk_count++] = buffer_create_staging(device, size > CHUNK_BYTES ? size : CHUNK_BYTES);
        chunk_used = 0;
    }
    *offset = chunk_used;
    *mapped = last->backing.mapped + chunk_used;
    chunk_used += (size + 15) & ~(size_t)15;
    bytes_used += size;
    return (VkBuffer)last->record.handle;
}

/* The core formats come in families, each of which runs through its numeric types in one order. */
static VkFormat plain_format_for(VkFormat format)
{
    const VkFormat unorm = VK_FORMAT_R8G8B8A8_UNORM, srgb = VK_FORMAT_R8G8B8A8_SRGB;
    const VkFormat real = VK_FORMAT_R32G32B32A32_SFLOAT;
    const VkFormat uint = VK_FORMAT_R32G32B32A32_UINT, sint = VK_FORMAT_R32G32B32A32_SINT;
    if (format == VK_FORMAT_B8G8R8A8_UNORM || format == VK_FORMAT_B8G8R8A8_SRGB)
        return format;
    if (format < VK_FORMAT_R8_UNORM)
        return unorm;
    if (format < VK_FORMAT_A2R10G10B10_UNORM_PACK32)
        return (VkFormat[]){unorm, real, real, real, uint, sint, srgb}[(format - VK_FORMAT_R8_UNORM) % 7];
    if (format < VK_FORMAT_R16_UNORM)
        return (VkFormat[]){real, real, real, real, uint, sint}[(format - VK_FORMAT_A2R10G10B10_UNORM_PACK32) % 6];
    if (format < VK_FORMAT_R32_UINT)
        return (VkFormat[]){real, real, real, real, uint, sint, real}[(format - VK_FORMAT_R16_UNORM) % 7];
    if (format < VK_FORMAT_B10G11R11_UFLOAT_PACK32)
        return (VkFormat[]){uint, sint, real}[(format - VK_FORMAT_R32_UINT) % 3];
    bool bytes = (format >= VK_FORMAT_BC1_RGB_UNORM_BLOCK && format <= VK_FORMAT_BC3_SRGB_BLOCK) ||
                 (format >= VK_FORMAT_BC7_UNORM_BLOCK && format <= VK_FORMAT_ETC2_R8G8B8A8_SRGB_BLOCK) ||
                 (format >= VK_FORMAT_ASTC_4x4_UNORM_BLOCK && format <= VK_FORMAT_ASTC_12x12_SRGB_BLOCK);
    return !bytes ? real : format % 2 ? unorm : srgb;
}

static HarnessTexels kind_of(VkFormat format)
{
    if (format >= VK_FORMAT_D16_UNORM)
        return HARNESS_DEPTH;
    return format >= VK_FORMAT_R32G32B32A32_UINT ? HARNESS_RGBA_FLOAT : HARNESS_RGBA8;
}

static Image *bench_for(VkCommandBuffer commands, Device *device, VkFormat format, VkExtent3D extent)
{
    Bench **place = &benches;
    while (*place && ((*place)->image->record.device != device || (*place)->image->info.format != format ||
                      memcmp(&(*place)->image->info.extent, &extent, sizeof extent) != 0))
        place = &(*place)->next;
    if (!*place) {
        Image model = {.record.device = device, .info = {.extent = extent, .samples = VK_SAMPLE_COUNT_1_BIT}};
        *place = harness_allocate(sizeof **place);
        (*place)->image = image_create_like(&model, format, 0);
    }
    /* From undefined each time, since the buffer that last used it may never have been submitted. */
    *image_layout((*place)->image, VK_IMAGE_ASPECT_COLOR_BIT, 0, 0) = VK_IMAGE_LAYOUT_UNDEFINED;
    image_transition(commands, (*place)->image, image_whole((*place)->image), VK_IMAGE_LAYOUT_GENERAL);
    return (*place)->image;
}

/* The texels that are on their way out. */
typedef struct {
    const Image *image;
    VkImageLayout layout;
    VkImageSubresourceLayers layers;
    VkOffset3D offset;
} Source;

static Source move_to_bench(VkCommandBuffer commands, Source from, VkFormat format, VkExtent3D extent)
{
    Source to = {bench_for(commands, from.image->record.device, format, extent),
                 VK_IMAGE_LAYOUT_GENERAL,
                 {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                 {0}};
    VkImage source = (VkImage)from.image->record.handle, bench = (VkImage)to.image->record.handle;
    VkOffset3D size = {(int32_t)extent.width, (int32_t)extent.height, 1};
    VkOffset3D end = {from.offset.x + size.x, from.offset.y + size.y, from.offset.z + 1};
    if (from.image->info.samples > 1)
        vkCmdResolveImage(commands, source, from.layout, bench, to.layout, 1,
                          &(VkImageResolve){from.layers, from.offset, to.layers, {0}, extent});
    else
        vkCmdBlitImage(commands, source, from.layout, bench, to.layout, 1,
                       &(VkImageBlit){from.layers, {from.offset, end}, to.layers, {{0}, size}}, VK_FILTER_NEAREST);
    full_barrier(commands);
    return to;
}

static void copy_out(VkCommandBuffer commands, Source source, VkExtent3D extent, Copy *copy)
{
    if (source.image->info.samples > 1)
        source = move_to_bench(commands, source, source.image->info.format, extent);
    if (source.image->info.format != copy->format)
        source = move_to_bench(commands, source, copy->format, extent);
    VkBufferImageCopy region = {.imageSubresource = source.layers, .imageOffset = source.offset, .imageExtent = extent};
    copy->count = (size_t)extent.width * extent.height;
    VkBuffer buffer = reserve(source.image->record.device, copy->count * harness_texel_size(copy->image.kind),
                              &region.bufferOffset, &copy->image.texels);
    vkCmdCopyImageToBuffer(commands, (VkImage)source.image->record.handle, source.layout, buffer, 1, &region);
}

static bool can_read(const Image *image, VkFormat as)
{
    if (!(image->aspects & VK_IMAGE_ASPECT_COLOR_BIT))
        return image->aspects & VK_IMAGE_ASPECT_DEPTH_BIT && image->info.samples == 1;
    VkFormatProperties has;
    vkGetPhysicalDeviceFormatProperties(image->record.device->physical, image->info.format, &has);
    return image->info.format == as ||
           (image->info.tiling ? has.linearTilingFeatures : has.optimalTilingFeatures) & VK_FORMAT_FEATURE_BLIT_SRC_BIT;
}

static void read_surface(VkCommandBuffer commands, Surface surface, Copy *copy)
{
    Image *image = surface.image;
    bool volume = image->info.imageType == VK_IMAGE_TYPE_3D;
    VkExtent3D extent = image_extent(image, surface.level);
    Source source = {image,
                     VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                     {image->aspects & -image->aspects, surface.level, volume ? 0 : surface.layer, 1},
                     {0, 0, volume ? (int32_t)surface.layer : 0}};
    copy->format =
        image->aspects & VK_IMAGE_ASPECT_COLOR_BIT ? plain_format_for(image->info.format) : image->info.format;
    copy->image =
        (HarnessImage){.width = (int)extent.width, .height = (int)extent.height, .kind = kind_of(copy->format)};
    surface_name(surface, copy->image.name, sizeof copy->image.name);
    extent.depth = 1;
    if (copy->look.one_pixel) {
        source.offset.x = copy->look.x;
        source.offset.y = copy->look.y;
        extent.width = extent.height = 1;
    }
    VkImageSubresourceRange range = {image->aspects, surface.level, 1, source.layers.baseArrayLayer, 1};
    VkImageLayout layout = *image_layout(image, source.layers.aspectMask, surface.level, range.baseArrayLayer);
    VkImageLayout stencil = *image_layout(image, VK_IMAGE_ASPECT_STENCIL_BIT, surface.level, range.baseArrayLayer);
    if (source.offset.x >= copy->image.width || source.offset.y >= copy->image.height ||
        layout == VK_IMAGE_LAYOUT_UNDEFINED || layout == VK_IMAGE_LAYOUT_PREINITIALIZED)
        return;
    if (!can_read(image, copy->format)) {
        if (!copy->look.event)
            fprintf(stderr, "replay: %s is left out of the dump: the driver does not let it be read\n",
                    copy->image.name);
        return;
    }
    full_barrier(commands);
    image_transition(commands, image, range, source.layout);
    copy_out(commands, source, extent, copy);
    if (image->aspects & VK_IMAGE_ASPECT_STENCIL_BIT && stencil != layout && stencil != VK_IMAGE_LAYOUT_UNDEFINED) {
        range.aspectMask = VK_IMAGE_ASPECT_STENCIL_BIT;
        image_transition(commands, image, range, stencil);
        range.aspectMask = VK_IMAGE_ASPECT_DEPTH_BIT;
    }
    image_transition(commands, image, range, layout);
}

void readback_look(VkCommandBuffer commands, Surface surface, const HarnessLook *look)
{
    Copy *copy = add_copy();
    copy->look = *look;
    if (!surface.image)
        return;
    read_surface(commands, surface, copy);
    full_barrier(commands);
}

static void dump_image(VkCommandBuffer commands, Image *image)
{
    for (uint32_t level = 0; level < image->info.mipLevels; level++)
        for (uint32_t layer = 0; layer < image->info.arrayLayers * image_extent(image, level).depth; layer++)
            read_surface(commands, (Surface){image, level, layer}, add_copy());
}

static void dump_buffer(VkCommandBuffer commands, const Buffer *buffer, const char *name)
{
    Copy *copy = add_copy();
    VkBufferCopy region = {.size = buffer->size};
    VkBuffer to = reserve(buffer->record.device, buffer->size, &region.dstOffset, &copy->image.texels);
    copy->count = buffer->size;
    snprintf(copy->image.name, sizeof copy->image.name, "%s", name);
    vkCmdCopyBuffer(commands, (VkBuffer)buffer->record.handle, to, 1, &region);
}

/* The harness's own images and buffers are in no variable. */
static const char *variable_of(const Record *record, const Device *device)
{
    return record->device == device ? harness_variable_at(record->variable) : NULL;
}

void readback_dump(VkCommandBuffer commands, const Device *device)
{
    full_barrier(commands);
    for (Buffer *buffer = NULL; (buffer = record_next(VK_OBJECT_TYPE_BUFFER, buffer));)
        if (variable_of(&buffer->record, device))
            dump_buffer(commands, buffer, variable_of(&buffer->record, device));
    for (Image *image = NULL; (image = record_next(VK_OBJECT_TYPE_IMAGE, image));)
        if (variable_of(&image->record, device))
            dump_image(commands, image);
    full_barrier(commands);
}

/* In place, and from the end, since 16-bit depths grow. */
static void decode(const Copy *copy)
{
    VkFormat format = copy->format;
    uint8_t *bytes = copy->image.texels;
    bool swapped = format == VK_FORMAT_B8G8R8A8_UNORM || format == VK_FORMAT_B8G8R8A8_SRGB;
    for (size_t i = 0; swapped && i < 4 * copy->count; i += 4) {
        uint8_t blue = bytes[i];
        bytes[i] = bytes[i + 2];
        bytes[i + 2] = blue;
    }
    if (copy->image.kind == HARNESS_RGBA8)
        return;
    bool narrow = format == VK_FORMAT_D16_UNORM || format == VK_FORMAT_D16_UNORM_S8_UINT;
    for (size_t i = copy->count * harness_texel_size(copy->image.kind) / 4; i-- > 0;) {
        uint32_t word = 0;
        memcpy(&word, bytes + i * (narrow ? 2 : 4), narrow ? 2 : 4);
        float value = float_bits(word);
        if (narrow)
            value = (float)word / 0xffff;
        else if (format == VK_FORMAT_X8_D24_UNORM_PACK32 || format == VK_FORMAT_D24_UNORM_S8_UINT)
            value = (float)(word & 0xffffff) / 0xffffff;
        else if (format == VK_FORMAT_R32G32B32A32_UINT || format == VK_FORMAT_R32G32B32A32_SINT)
            value = format == VK_FORMAT_R32G32B32A32_UINT ? (float)word : (float)(int32_t)word;
        memcpy(bytes + 4 * i, &value, 4);
    }
}

void readback_deliver(void)
{
    for (const Copy *copy = copies; copy < copies + copy_count; copy++) {
        const HarnessImage *image = copy->image.texels ? &copy->image : NULL;
        if (image && image->width)
            decode(copy);
        if (copy->look.event)
            harness_take_target(&copy->look, image);
        else if (image && image->width)
            harness_dump_image(image);
        else if (image)
            harness_dump_bytes(image->name, image->texels, copy->count);
    }
    while (chunk_count) {
        const Buffer *chunk = chunks[--chunk_count];
        vkDestroyBuffer(chunk->record.device->handle, (VkBuffer)chunk->record.handle, NULL);
    }
    copy_count = bytes_used = 0;
}
