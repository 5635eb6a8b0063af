#include "capture/vulkan/objects/image.h"

#include "capture/core/session.h"
#include "capture/vulkan/base/chain.h"
#include "capture/vulkan/objects/lifetime.h"
#include "common/model/vulkan_formats.h"

VkImageLayout *image_layout(LayerImage *image, VkImageAspectFlags aspect, uint32_t level, uint32_t layer)
{
    size_t plane = aspect == VK_IMAGE_ASPECT_STENCIL_BIT;
    return &image->layouts[(plane * image->info.mipLevels + level) * image->info.arrayLayers + layer];
}

static uint32_t halved(uint32_t size, uint32_t times)
{
    return size >> times ? size >> times : 1;
}

VkExtent3D image_extent(const LayerImage *image, uint32_t level)
{
    VkExtent3D whole = image->info.extent;
    return (VkExtent3D){halved(whole.width, level), halved(whole.height, level), halved(whole.depth, level)};
}

VkImageUsageFlags image_usage_for_hud(VkImageUsageFlags usage)
{
    bool is_target = usage & (VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_STORAGE_BIT);
    return is_target && session_hud_wanted() ? VK_IMAGE_USAGE_TRANSFER_DST_BIT : 0;
}

VkImageUsageFlags image_usage_with_transfer(VkImageUsageFlags usage)
{
    return usage & VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT
               ? usage
               : usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | image_usage_for_hud(usage);
}

static VkImageCreateInfo image_info_with_transfer(Arena *arena, const VkImageCreateInfo *given)
{
    VkImageCreateInfo info = *given;
    info.usage = image_usage_with_transfer(info.usage);
    VkImageStencilUsageCreateInfo *stencil =
        chain_edit(arena, &info.pNext, VK_STRUCTURE_TYPE_IMAGE_STENCIL_USAGE_CREATE_INFO);
    if (stencil)
        stencil->stencilUsage = image_usage_with_transfer(stencil->stencilUsage);
    return info;
}

LayerImage *image_add(LayerDevice *device, VkImage handle, const VkImageCreateInfo *info)
{
    size_t count = (size_t)2 * info->mipLevels * info->arrayLayers;
    LayerImage *image =
        objects_add(device, CLASS_VkImage, HANDLE(handle), sizeof *image + count * sizeof *image->layouts);
    if (!image)
        return NULL;
    resource_init(&image->resource, info->tiling == VK_IMAGE_TILING_LINEAR);
    image->info = *info;
    image->info.pNext = image->info.pQueueFamilyIndices = NULL;
    image->aspects = vulkan_format(info->format)->aspects;
    for (size_t i = 0; i < count; i++)
        image->layouts[i] = info->initialLayout;
    return image;
}

void image_create(const LayerCall *call)
{
    vkCreateImage_args *args = call->args, changed = *args;
    Arena arena = {0};
    VkImageCreateInfo info = image_info_with_transfer(&arena, args->pCreateInfo);
    changed.pCreateInfo = &info;
    dispatch_forward(call, &changed);
    args->result = changed.result;
    objects_lock();
    if (args->result == VK_SUCCESS)
        lifetime_describe((LayerObject *)image_add(call->device, *args->pImage, &info), call->command, args,
                          PHASE_FRAME);
    objects_unlock();
    arena_finish(&arena);
}

void image_create_view(const LayerCall *call)
{
    vkCreateImageView_args *args = call->args, changed = *args;
    Arena arena = {0};
    VkImageViewCreateInfo info = *args->pCreateInfo;
    /* An imageless framebuffer must name the usage exactly, and cannot know whether it is the view's or the image's. */
    VkImageViewUsageCreateInfo *usage = chain_edit(&arena, &info.pNext, VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO);
    objects_lock();
    LayerImage *image = objects_find(call->device, CLASS_VkImage, HANDLE(info.image));
    objects_unlock();
    if (usage && image)
        usage->usage |= image_usage_with_transfer(usage->usage) & image->info.usage;
    changed.pCreateInfo = &info;
    dispatch_forward(call, &changed);
    args->result = changed.result;
    arena_finish(&arena);
    objects_lock();
    LayerView *view = lifetime_track(call, sizeof *view);
    if (view) {
        view->resource = (LayerResource *)image;
        view->range = info.subresourceRange;
    }
    objects_unlock();
}

static void bind_one(LayerDevice *device, VkImage handle, VkDeviceMemory memory, VkDeviceSize offset)
{
    LayerImage *image = objects_find(device, CLASS_VkImage, HANDLE(handle));
    if (image && memory && !(image->info.flags & VK_IMAGE_CREATE_DISJOINT_BIT)) {
        VkMemoryRequirements needs;
        NEXT(device, vkGetImageMemoryRequirements)(device->handle, handle, &needs);
        image->resource.size = needs.size;
    }
    resource_bind((LayerResource *)image, memory, offset);
}

void image_bind(const LayerCall *call)
{
    dispatch_forward(call, call->args);
    objects_lock();
    if (call->command == CMD_vkBindImageMemory) {
        const vkBindImageMemory_args *args = call->args;
        if (args->result == VK_SUCCESS)
            bind_one(call->device, args->image, args->memory, args->memoryOffset);
    } else {
        const vkBindImageMemory2_args *args = call->args;
        for (uint32_t i = 0; args->result == VK_SUCCESS && i < args->bindInfoCount; i++) {
            const VkBindImageMemoryInfo *info = &args->pBindInfos[i];
            bind_one(call->device, info->image, info->memory, info->memoryOffset);
        }
    }
    objects_unlock();
}

void image_get_requirements(const LayerCall *call)
{
    /* The arguments of the sparse form begin alike. */
    vkGetDeviceImageMemoryRequirements_args *args = call->args;
    Arena arena = {0};
    VkDeviceImageMemoryRequirements question = *args->pInfo;
    VkImageCreateInfo info = image_info_with_transfer(&arena, question.pCreateInfo);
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
    VkImageCreateInfo info = image_info_with_transfer(&arena, question.pCreateInfo);
    question.pCreateInfo = &info;
    changed.pInfo = &question;
    dispatch_forward(call, &changed);
    arena_finish(&arena);
}
#endif
