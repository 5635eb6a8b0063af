/* Copies images and buffers out in the middle of a frame: for looks, reads and dumps. Whatever no copy to a buffer
 * gives in a plain format is first resolved or blitted into an image of the harness's own. */
#include "inspect/api.h"
#include "inspect/dump.h"
#include "inspect/reads.h"
#include "inspect/vulkan/features.h"
#include "inspect/vulkan/passes.h"
#include "inspect/vulkan/pauses.h"
#include "inspect/vulkan/readback.h"
#include "inspect/vulkan/surfaces.h"
#include "os/variables.h"
#include "vulkan/layouts.h"
#include "vulkan_formats.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    HarnessLook look;
    HarnessRawImage raw; /* no texels if it cannot be read */
    /* What a resolve of depth and stencil was made with. */
    VkDevice device;
    VkRenderPass pass;
    VkImageView views[2];
    VkFramebuffer framebuffer;
} ImageCopy;

typedef struct {
    const char *dumped; /* the variable, or null for a read */
    int number;
    const void *bytes;
    size_t size;
} BufferCopy;

/* An image that others are resolved or converted into, each area at its own place. */
typedef struct Intermediate {
    struct Intermediate *next;
    HarnessVkImage *image;
} Intermediate;

/* The texels that are on their way out. */
typedef struct {
    HarnessVkImage *image;
    VkImageLayout layout;
    VkImageSubresourceLayers layers;
    VkOffset3D offset;
    VkExtent3D extent;
} CopySource;

static Intermediate *intermediates;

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

static void describe_texels(HarnessRawImage *raw, VkFormat copied, VkImageAspectFlags aspect)
{
    const VulkanFormat *format = vulkan_format(copied);
    if (aspect == VK_IMAGE_ASPECT_STENCIL_BIT) {
        raw->image.kind = HARNESS_STENCIL;
        raw->coding = HARNESS_UINT8;
    } else if (aspect == VK_IMAGE_ASPECT_DEPTH_BIT) {
        raw->image.kind = HARNESS_DEPTH;
        raw->coding = format->most_bits == 16   ? HARNESS_UNORM16
                      : format->most_bits == 24 ? HARNESS_UNORM24
                                                : HARNESS_AS_KIND;
    } else if (format->most_bits <= 8) {
        raw->image.kind = HARNESS_RGBA8;
        raw->coding = *format->channels == 'B' ? HARNESS_BLUE_FIRST : HARNESS_AS_KIND;
    } else {
        raw->image.kind = HARNESS_RGBA_FLOAT;
        raw->coding = format->numeric == VULKAN_UINT   ? HARNESS_UINT32
                      : format->numeric == VULKAN_SINT ? HARNESS_SINT32
                                                       : HARNESS_AS_KIND;
    }
}

static CopySource intermediate_for(VkCommandBuffer commands, CopySource from, VkFormat format)
{
    HarnessDevice *device = from.image->record.device;
    VkExtent3D size = resources_image_extent(from.image, from.layers.mipLevel);
    Intermediate **place = &intermediates;
    while (*place &&
           ((*place)->image->record.device != device || (*place)->image->info.format != format ||
            (*place)->image->info.extent.width < size.width || (*place)->image->info.extent.height < size.height))
        place = &(*place)->next;
    if (!*place) {
        HarnessVkImage model = {.record.device = device, .info = {.extent = size, .samples = VK_SAMPLE_COUNT_1_BIT}};
        bool colour = from.image->aspects & VK_IMAGE_ASPECT_COLOR_BIT;
        *place = harness_allocate(sizeof **place);
        (*place)->image =
            resources_create_image_like(&model, format, colour ? 0 : VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
    }
    HarnessVkImage *image = (*place)->image;
    /* From undefined each time, since the buffer that last used it may never have been submitted. */
    layouts_note((VkImage)image->record.handle, layouts_whole_range(image), VK_IMAGE_LAYOUT_UNDEFINED);
    layouts_transition(commands, image, layouts_whole_range(image), VK_IMAGE_LAYOUT_GENERAL);
    return (CopySource){image,
                        VK_IMAGE_LAYOUT_GENERAL,
                        {from.layers.aspectMask, 0, 0, 1},
                        {from.offset.x, from.offset.y, 0},
                        from.extent};
}

static VkImageSubresourceRange range_of(CopySource source)
{
    return (VkImageSubresourceRange){source.image->aspects, source.layers.mipLevel, 1, source.layers.baseArrayLayer, 1};
}

static void make_depth_resolve(ImageCopy *copy, const CopySource both[2])
{
    VkAttachmentDescription2 attachments[2];
    VkAttachmentReference2 references[2];
    copy->device = both->image->record.device->handle;
    for (uint32_t i = 0; i < 2; i++) {
        const HarnessVkImage *image = both[i].image;
        attachments[i] = (VkAttachmentDescription2){.sType = VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_2,
                                                    .format = image->info.format,
                                                    .samples = image->info.samples,
                                                    .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                                                    .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
        references[i] = (VkAttachmentReference2){VK_STRUCTURE_TYPE_ATTACHMENT_REFERENCE_2, NULL, i,
                                                 VK_IMAGE_LAYOUT_GENERAL, image->aspects};
        VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                      .image = (VkImage)image->record.handle,
                                      .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                      .format = image->info.format,
                                      .subresourceRange = range_of(both[i])};
        MUST(vkCreateImageView(copy->device, &view, NULL, &copy->views[i]));
    }
    VkSubpassDescriptionDepthStencilResolve resolve = {VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_DEPTH_STENCIL_RESOLVE,
                                                       NULL, VK_RESOLVE_MODE_SAMPLE_ZERO_BIT,
                                                       VK_RESOLVE_MODE_SAMPLE_ZERO_BIT, &references[1]};
    VkSubpassDescription2 subpass = {
        .sType = VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_2, .pNext = &resolve, .pDepthStencilAttachment = references};
    VkRenderPassCreateInfo2 pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO_2,
                                    .attachmentCount = 2,
                                    .pAttachments = attachments,
                                    .subpassCount = 1,
                                    .pSubpasses = &subpass};
    MUST(vkCreateRenderPass2KHR(copy->device, &pass, NULL, &copy->pass));
    VkFramebufferCreateInfo framebuffer = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                           .renderPass = copy->pass,
                                           .attachmentCount = 2,
                                           .pAttachments = copy->views,
                                           .width = both->image->info.extent.width,
                                           .height = both->image->info.extent.height,
                                           .layers = 1};
    MUST(vkCreateFramebuffer(copy->device, &framebuffer, NULL, &copy->framebuffer));
}

/* Only the end of a pass resolves depth and stencil. Unlike a shader, that leaves all that the frame has bound. */
static void resolve_depth(VkCommandBuffer commands, CopySource from, CopySource to, ImageCopy *copy)
{
    make_depth_resolve(copy, (CopySource[]){from, to});
    VkImageSubresourceLayers other = from.layers;
    other.aspectMask =
        from.image->aspects == other.aspectMask ? other.aspectMask : from.image->aspects ^ other.aspectMask;
    HarnessLoan loan = layouts_borrow(commands, from.image, other);
    layouts_transition(commands, from.image, range_of(from), VK_IMAGE_LAYOUT_GENERAL);
    VkRenderPassBeginInfo begin = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
        .renderPass = copy->pass,
        .framebuffer = copy->framebuffer,
        .renderArea = {{from.offset.x, from.offset.y}, {from.extent.width, from.extent.height}}};
    passes_run_empty(commands, &begin);
    layouts_return(commands, from.image, loan);
}

static CopySource convert(VkCommandBuffer commands, CopySource from, VkFormat format, ImageCopy *copy)
{
    CopySource to = intermediate_for(commands, from, format);
    VkImage source = (VkImage)from.image->record.handle, converted = (VkImage)to.image->record.handle;
    int32_t right = from.offset.x + (int32_t)from.extent.width, bottom = from.offset.y + (int32_t)from.extent.height;
    if (!(from.image->aspects & VK_IMAGE_ASPECT_COLOR_BIT))
        resolve_depth(commands, from, to, copy);
    else if (from.image->info.samples > 1)
        vkCmdResolveImage(commands, source, from.layout, converted, to.layout, 1,
                          &(VkImageResolve){from.layers, from.offset, to.layers, to.offset, from.extent});
    else
        vkCmdBlitImage(commands, source, from.layout, converted, to.layout, 1,
                       &(VkImageBlit){from.layers,
                                      {from.offset, {right, bottom, from.offset.z + 1}},
                                      to.layers,
                                      {to.offset, {right, bottom, 1}}},
                       VK_FILTER_NEAREST);
    commands_full_barrier(commands);
    return to;
}

static VkFormat copied_format(const HarnessVkImage *image)
{
    return image->aspects & VK_IMAGE_ASPECT_COLOR_BIT ? plain_format_for(image->info.format) : image->info.format;
}

static bool can_read(const HarnessVkImage *image)
{
    if (!(image->aspects & VK_IMAGE_ASPECT_COLOR_BIT))
        return image->info.samples == 1 || (features_of(image->record.device)->depth_resolve &&
                                            image->info.usage & VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
    VkFormatProperties has;
    vkGetPhysicalDeviceFormatProperties(image->record.device->physical, image->info.format, &has);
    return image->info.format == copied_format(image) ||
           (image->info.tiling ? has.linearTilingFeatures : has.optimalTilingFeatures) & VK_FORMAT_FEATURE_BLIT_SRC_BIT;
}

static void answer_look(void *question)
{
    const ImageCopy *copy = question;
    copy->look.take(&copy->look, copy->raw.image.texels ? &copy->raw : NULL);
    if (!copy->pass)
        return;
    vkDestroyFramebuffer(copy->device, copy->framebuffer, NULL);
    vkDestroyRenderPass(copy->device, copy->pass, NULL);
    for (size_t i = 0; i < COUNT_OF(copy->views); i++)
        vkDestroyImageView(copy->device, copy->views[i], NULL);
}

static void copy_image(const HarnessRecording *recording, const HarnessLook *look)
{
    VkCommandBuffer commands = recordings_commands(recording);
    ImageCopy *copy = readback_ask(answer_look, sizeof *copy);
    copy->look = *look;
    HarnessVkSurface surface = surfaces_of_target(&look->target);
    HarnessVkImage *image = surface.image;
    if (!image || image->record.device != recording->record.device || !can_read(image))
        return;
    bool volume = image->info.imageType == VK_IMAGE_TYPE_3D;
    CopySource source = {image,
                         VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                         {surface.aspect, surface.level, volume ? 0 : surface.layer, 1},
                         {look->area.x, look->area.y, volume ? (int32_t)surface.layer : 0},
                         {(uint32_t)look->area.width, (uint32_t)look->area.height, 1}};
    VkImageLayout layout = *layouts_of(image, surface.aspect, surface.level, source.layers.baseArrayLayer);
    if (layout == VK_IMAGE_LAYOUT_UNDEFINED || layout == VK_IMAGE_LAYOUT_PREINITIALIZED)
        return;

    VkFormat format = copied_format(image);
    HarnessImage *texels = &copy->raw.image;
    *texels = (HarnessImage){.width = look->area.width, .height = look->area.height};
    memcpy(texels->name, look->target.name, sizeof texels->name);
    describe_texels(&copy->raw, format, surface.aspect);
    HarnessRoom room = readback_reserve(image->record.device, harness_image_raw_texel_size(&copy->raw) *
                                                                  source.extent.width * source.extent.height);
    texels->texels = room.mapped;

    HarnessLoan loan = {0};
    if (layout == VK_IMAGE_LAYOUT_GENERAL)
        source.layout = layout;
    else
        loan = layouts_borrow(commands, image, source.layers);
    if (image->info.samples > 1)
        source = convert(commands, source, image->info.format, copy);
    if (image->info.format != format)
        source = convert(commands, source, format, copy);
    vkCmdCopyImageToBuffer(commands, (VkImage)source.image->record.handle, source.layout, room.buffer, 1,
                           &(VkBufferImageCopy){room.offset, 0, 0, source.layers, source.offset, source.extent});
    layouts_return(commands, image, loan);
}

void harness_api_look(const HarnessLook *looks, size_t count)
{
    if (!count)
        return;
    pauses_begin(recordings_current());
    for (size_t i = 0; i < count; i++)
        copy_image(recordings_current(), &looks[i]);
    pauses_end(recordings_current());
}

static void answer_read(void *question)
{
    const BufferCopy *copy = question;
    if (copy->dumped)
        harness_dump_bytes(copy->dumped, copy->bytes, copy->size);
    else
        harness_reads_take(copy->number, copy->bytes, copy->size);
}

static void copy_buffer(const HarnessRecording *recording, const HarnessBuffer *buffer, VkDeviceSize offset,
                        BufferCopy *copy)
{
    HarnessRoom room = readback_reserve(buffer->record.device, copy->size);
    copy->bytes = room.mapped;
    vkCmdCopyBuffer(recordings_commands(recording), (VkBuffer)buffer->record.handle, room.buffer, 1,
                    &(VkBufferCopy){offset, room.offset, copy->size});
}

void harness_api_read_buffer(int number, const char *variable, uint64_t offset, uint64_t size)
{
    HarnessRecording *recording = recordings_current();
    const HarnessBuffer *buffer = records_in_variable(VK_OBJECT_TYPE_BUFFER, harness_variables_named(variable));
    BufferCopy *copy = readback_ask(answer_read, sizeof *copy);
    copy->number = number;
    if (!buffer || buffer->record.device != recording->record.device || offset >= buffer->size || !size)
        return;
    copy->size = size < buffer->size - offset ? size : buffer->size - offset;
    pauses_begin(recording);
    copy_buffer(recording, buffer, offset, copy);
    pauses_end(recording);
}

static void take_dumped(const HarnessLook *look, const HarnessRawImage *raw)
{
    (void)look;
    if (!raw)
        return;
    HarnessImage image = harness_image_decode(raw);
    harness_dump_image(&image);
    free(image.texels);
}

static void dump_image(const HarnessRecording *recording, HarnessVkImage *image)
{
    size_t count;
    HarnessTarget *all = surfaces_all(image, &count);
    if (!can_read(image))
        fprintf(stderr, "replay: %s is left out of the dump: the driver does not let it be read\n", all->name);
    for (size_t i = 0; i < count; i++)
        copy_image(recording,
                   &(HarnessLook){.target = all[i], .area = {0, 0, all[i].width, all[i].height}, .take = take_dumped});
    free(all);
}

/* The harness's own images and buffers are in no variable. */
static const char *variable_of(const HarnessRecord *record, const HarnessRecording *recording)
{
    return record->device == recording->record.device ? harness_variables_at(record->variable) : NULL;
}

static void dump_all(HarnessRecording *recording)
{
    pauses_begin(recording);
    passes_resolve(recording);
    for (HarnessBuffer *buffer = NULL; (buffer = records_next(VK_OBJECT_TYPE_BUFFER, buffer));) {
        if (!variable_of(&buffer->record, recording))
            continue;
        BufferCopy *copy = readback_ask(answer_read, sizeof *copy);
        *copy = (BufferCopy){.dumped = variable_of(&buffer->record, recording), .size = buffer->size};
        copy_buffer(recording, buffer, 0, copy);
    }
    for (HarnessVkImage *image = NULL; (image = records_next(VK_OBJECT_TYPE_IMAGE, image));)
        if (variable_of(&image->record, recording))
            dump_image(recording, image);
    pauses_end(recording);
}

void harness_api_dump(void)
{
    if (harness_watching) {
        dump_all(recordings_current());
        return;
    }
    for (HarnessDevice *device = devices; device; device = device->next) {
        dump_all(recordings_find(devices_begin_commands(device)));
        devices_end_commands(device);
    }
    readback_deliver();
}
