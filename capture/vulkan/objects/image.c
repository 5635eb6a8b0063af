#include "capture/vulkan/objects/image.h"

#include "capture/core/session.h"
#include "capture/vulkan/base/chain.h"
#include "capture/vulkan/base/formats.h"
#include "capture/vulkan/objects/frame.h"
#include "capture/vulkan/objects/lifetime.h"
#include "capture/vulkan/objects/queues.h"
#include "capture/vulkan/objects/sparse.h"
#include "common/model/vulkan_formats.h"

Subresource *image_subresource(LayerImage *image, VkImageAspectFlags aspect, uint32_t level, uint32_t layer)
{
    VkImageAspectFlags part = aspect & -aspect & image->parts, earlier = part ? image->parts & (part - 1) : 0;
    size_t plane = (earlier != 0) + ((earlier & (earlier - 1)) != 0);
    return &image->subresources[(plane * image->info.mipLevels + level) * image->info.arrayLayers + layer];
}

static void begin_aspect(SubresourceCursor *cursor)
{
    VkImageAspectFlags left = cursor->range.aspectMask;
    cursor->aspect = left & -left;
    cursor->range.aspectMask &= left - 1;
    cursor->level = cursor->range.baseMipLevel;
    cursor->layer = cursor->range.baseArrayLayer;
    cursor->state = left ? image_subresource(cursor->image, cursor->aspect, cursor->level, cursor->layer) : NULL;
}

static uint32_t count_within(uint32_t first, uint32_t count, uint32_t total)
{
    return first >= total ? 0 : count < total - first ? count : total - first;
}

SubresourceCursor image_first_subresource(LayerImage *image, VkImageSubresourceRange range)
{
    /* The layers of a view of a 3D image are slices, which share one layout. */
    if (image->info.imageType == VK_IMAGE_TYPE_3D)
        range.baseArrayLayer = 0;
    range.levelCount = count_within(range.baseMipLevel, range.levelCount, image->info.mipLevels);
    range.layerCount = count_within(range.baseArrayLayer, range.layerCount, image->info.arrayLayers);
    bool names_all = (range.aspectMask & image->aspects) == VK_IMAGE_ASPECT_COLOR_BIT;
    range.aspectMask = image->parts & (names_all ? image->parts : range.aspectMask | VK_IMAGE_ASPECT_COLOR_BIT);
    if (!range.levelCount || !range.layerCount)
        range.aspectMask = 0;
    SubresourceCursor cursor = {.image = image, .range = range};
    begin_aspect(&cursor);
    return cursor;
}

void image_next_subresource(SubresourceCursor *cursor)
{
    const VkImageSubresourceRange *range = &cursor->range;
    if (++cursor->layer == range->baseArrayLayer + range->layerCount) {
        cursor->layer = range->baseArrayLayer;
        cursor->level++;
    }
    if (cursor->level == range->baseMipLevel + range->levelCount)
        begin_aspect(cursor);
    else
        cursor->state = image_subresource(cursor->image, cursor->aspect, cursor->level, cursor->layer);
}

VkImageSubresourceRange image_barrier_range(LayerImage *image, const SubresourceCursor *cursor)
{
    VkImageSubresourceRange range = {cursor->aspect, cursor->level, 1, cursor->layer, 1};
    VkImageAspectFlags other = image->aspects & ~(range.aspectMask | VK_IMAGE_ASPECT_COLOR_BIT);
    const Subresource *partner = other ? image_subresource(image, other, cursor->level, cursor->layer) : NULL;
    if (partner && partner->layout == cursor->state->layout && partner->family == cursor->state->family)
        range.aspectMask = cursor->aspect == VK_IMAGE_ASPECT_DEPTH_BIT ? image->aspects : 0;
    return range;
}

bool image_may_hold_unseen_texels(const LayerImage *image)
{
    const LayerResource *resource = &image->resource;
    return image->life == IMAGE_UNUSED && !image->overlapped && !resource->in_frame.layouts_recorded &&
           !resource->linear && !resource->presentable && !frame_has_made(&resource->object);
}

void image_assume_layout(LayerImage *image, VkImageSubresourceRange range, VkImageLayout layout)
{
    image->life = IMAGE_LIVE;
    EACH_SUBRESOURCE (it, image, range)
        *it.state = (Subresource){layout, image->resource.object.device->submitter->family, true};
}

static uint32_t halved(uint32_t size, uint32_t times)
{
    return size >> times ? size >> times : 1;
}

VkExtent3D image_extent(const LayerImage *image, VkImageAspectFlags aspect, uint32_t level)
{
    VkExtent3D whole = image->info.extent;
    VulkanPlane plane = vulkan_format_plane(image->info.format, aspect);
    return (VkExtent3D){halved(whole.width / plane.width_divisor, level),
                        halved(whole.height / plane.height_divisor, level), halved(whole.depth, level)};
}

uint32_t image_planes(const LayerImage *image, ImagePlane planes[MOST_PLANES])
{
    const LayerResource *resource = &image->resource;
    planes[0] = (ImagePlane){resource->memory, {resource->offset, resource->offset + resource->size}};
    uint32_t count = image->parts == image->aspects ? 1 : (uint32_t)__builtin_popcount(image->parts);
    bool is_bound = resource->memory != NULL;
    for (uint32_t i = 1; i < count; i++) {
        planes[i].memory =
            objects_find(resource->object.device, CLASS_VkDeviceMemory, image->later_planes[i - 1].memory);
        planes[i].range = image->later_planes[i - 1].range;
        is_bound &= planes[i].memory != NULL;
    }
    return is_bound ? count : 0;
}

CopiedBytes image_copied_bytes(const LayerImage *image, VkBufferImageCopy region)
{
    TexelBlock block = formats_block(image->info.format, region.imageSubresource.aspectMask);
    if (!block.size)
        return (CopiedBytes){0};
    VkExtent3D extent = region.imageExtent;
    VkDeviceSize width = (extent.width + block.width - 1) / block.width,
                 height = (extent.height + block.height - 1) / block.height;
    VkDeviceSize pitch = region.bufferRowLength ? (region.bufferRowLength + block.width - 1) / block.width : width;
    VkDeviceSize rows =
        region.bufferImageHeight ? (region.bufferImageHeight + block.height - 1) / block.height : height;
    uint32_t layers = region.imageSubresource.layerCount;
    if (layers == VK_REMAINING_ARRAY_LAYERS)
        layers = image->info.arrayLayers - region.imageSubresource.baseArrayLayer;
    VkDeviceSize slices = (VkDeviceSize)extent.depth * layers,
                 texels = ((slices - 1) * rows + height - 1) * pitch + width;
    return (CopiedBytes){texels * block.size, texels != slices * height * width};
}

VkImageUsageFlags image_usage_for_hud(VkImageUsageFlags usage)
{
    bool is_target = usage & (VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_STORAGE_BIT);
    return is_target && session_hud_wanted() ? VK_IMAGE_USAGE_TRANSFER_DST_BIT : 0;
}

static bool offers_lazy_memory(const LayerDevice *device)
{
    for (uint32_t type = 0; !device->instance->limited && type < device->memory.memoryTypeCount; type++)
        if (device->memory.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_LAZILY_ALLOCATED_BIT)
            return true;
    return false;
}

VkImageUsageFlags image_usage_with_transfer(const LayerDevice *device, VkImageUsageFlags usage)
{
    const VkImageUsageFlags transient = VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT;
    if (usage & transient && offers_lazy_memory(device))
        return usage;
    return (usage & ~transient) | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | image_usage_for_hud(usage);
}

static VkImageCreateInfo image_info_with_transfer(const LayerDevice *device, Arena *arena,
                                                  const VkImageCreateInfo *given)
{
    VkImageCreateInfo info = *given;
    info.usage = image_usage_with_transfer(device, info.usage);
    VkImageStencilUsageCreateInfo *stencil =
        chain_edit(arena, &info.pNext, VK_STRUCTURE_TYPE_IMAGE_STENCIL_USAGE_CREATE_INFO);
    if (stencil)
        stencil->stencilUsage = image_usage_with_transfer(device, stencil->stencilUsage);
    return info;
}

LayerImage *image_add(LayerDevice *device, VkImage handle, const VkImageCreateInfo *info)
{
    LayerImage shape = {.info = *info, .aspects = vulkan_format(info->format)->aspects};
    bool is_disjoint = info->flags & VK_IMAGE_CREATE_DISJOINT_BIT;
    shape.parts = is_disjoint ? vulkan_format_copied_aspects(info->format) : shape.aspects;
    size_t count = image_subresource_count(&shape);
    bool has_locations = info->flags & VK_IMAGE_CREATE_SAMPLE_LOCATIONS_COMPATIBLE_DEPTH_BIT_EXT;
    size_t locations = has_locations ? (size_t)info->mipLevels * info->arrayLayers : 0;
    LayerImage *image = objects_add(device, CLASS_VkImage, HANDLE(handle),
                                    sizeof *image + count * sizeof(Subresource) + locations * sizeof(SampleLocations));
    if (!image)
        return NULL;
    if (has_locations) {
        image->locations = (SampleLocations *)&image->subresources[count];
        device->has_images_with_locations = true;
    }
    resource_init(&image->resource, info->tiling == VK_IMAGE_TILING_LINEAR, info->sharingMode);
    image->info = *info;
    image->info.pNext = image->info.pQueueFamilyIndices = NULL;
    image->aspects = shape.aspects;
    image->parts = shape.parts;
    for (size_t i = 0; i < count; i++)
        image->subresources[i].layout = info->initialLayout;
    return image;
}

void image_create(const LayerCall *call)
{
    vkCreateImage_args *args = call->args, changed = *args;
    Arena arena = {0};
    VkImageCreateInfo info = image_info_with_transfer(call->device, &arena, args->pCreateInfo);
    changed.pCreateInfo = &info;
    dispatch_forward(call, &changed);
    args->result = changed.result;
    objects_lock();
    LayerImage *image = args->result == VK_SUCCESS ? image_add(call->device, *args->pImage, &info) : NULL;
    if (image)
        image->transient = args->pCreateInfo->usage & VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT;
    if (image && info.flags & VK_IMAGE_CREATE_SPARSE_BINDING_BIT)
        sparse_add(&image->resource, info.flags & VK_IMAGE_CREATE_SPARSE_ALIASED_BIT);
    lifetime_describe((LayerObject *)image, call->command, args, PHASE_FRAME);
    objects_unlock();
    arena_finish(&arena);
}

/* An imageless framebuffer must name the usage exactly, and cannot know whether it is the view's or the image's. */
static void forward_view_with_chain(const LayerCall *call)
{
    vkCreateImageView_args *args = call->args, changed = *args;
    Arena arena = {0};
    VkImageViewCreateInfo info = *args->pCreateInfo;
    VkImageViewUsageCreateInfo *usage = chain_edit(&arena, &info.pNext, VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO);
    objects_share();
    const LayerImage *image = objects_find(call->device, CLASS_VkImage, HANDLE(info.image));
    if (usage && image)
        usage->usage = image_usage_with_transfer(call->device, usage->usage) & image->info.usage;
    objects_unshare();
    changed.pCreateInfo = &info;
    dispatch_forward(call, &changed);
    args->result = changed.result;
    arena_finish(&arena);
}

void image_create_view(const LayerCall *call)
{
    const VkImageViewCreateInfo *info = ((vkCreateImageView_args *)call->args)->pCreateInfo;
    if (info->pNext)
        forward_view_with_chain(call);
    else
        dispatch_forward(call, call->args);
    objects_lock();
    LayerResource *image = objects_find(call->device, CLASS_VkImage, HANDLE(info->image));
    LayerView *view = lifetime_track_later(call, CLASS_VkImageView, sizeof *view, sizeof *info, 1);
    if (view) {
        lifetime_add_part(&view->object, (LayerObject *)image);
        view->resource = image;
        view->range = info->subresourceRange;
    }
    objects_unlock();
}

void image_get_requirements(const LayerCall *call)
{
    /* The arguments of the sparse form begin alike. */
    vkGetDeviceImageMemoryRequirements_args *args = call->args;
    Arena arena = {0};
    VkDeviceImageMemoryRequirements question = *args->pInfo;
    VkImageCreateInfo info = image_info_with_transfer(call->device, &arena, question.pCreateInfo);
    const VkDeviceImageMemoryRequirements *given = args->pInfo;
    question.pCreateInfo = &info;
    args->pInfo = &question;
    dispatch_forward(call, args);
    args->pInfo = given;
    arena_finish(&arena);
}

#ifdef VK_KHR_maintenance5
void image_get_planned_layout(const LayerCall *call)
{
    vkGetDeviceImageSubresourceLayoutKHR_args changed = *(vkGetDeviceImageSubresourceLayoutKHR_args *)call->args;
    Arena arena = {0};
    VkDeviceImageSubresourceInfoKHR question = *changed.pInfo;
    VkImageCreateInfo info = image_info_with_transfer(call->device, &arena, question.pCreateInfo);
    question.pCreateInfo = &info;
    changed.pInfo = &question;
    dispatch_forward(call, &changed);
    arena_finish(&arena);
}
#endif
