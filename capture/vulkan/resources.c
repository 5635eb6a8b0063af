#include "capture/vulkan/resources.h"

#include "capture/vulkan/contents.h"
#include "capture/vulkan/formats.h"
#include "capture/vulkan/frame.h"
#include "capture/vulkan/hud.h"

VkImageLayout *image_layout(Image *image, VkImageAspectFlags aspect, uint32_t level, uint32_t layer)
{
    size_t plane = aspect == VK_IMAGE_ASPECT_STENCIL_BIT;
    return &image->layouts[(plane * image->info.mipLevels + level) * image->info.arrayLayers + layer];
}

static uint32_t halved(uint32_t size, uint32_t times)
{
    return size >> times ? size >> times : 1;
}

VkExtent3D image_extent(const Image *image, uint32_t level)
{
    VkExtent3D whole = image->info.extent;
    return (VkExtent3D){halved(whole.width, level), halved(whole.height, level), halved(whole.depth, level)};
}

VkImageUsageFlags image_usage_with_transfer(VkImageUsageFlags usage)
{
    return usage & VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT
               ? usage
               : usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | vulkan_hud_usage(usage);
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

static void record_address(const Resource *buffer, Phase phase)
{
    frame_record_ids(frame_tag(&buffer->object, phase), CMD_map_address,
                     &(map_address_args){ID(VkBuffer, buffer), buffer->address});
}

void resource_record_placement(Object *object, Phase phase)
{
    const Resource *resource = (Resource *)object;
    const Memory *memory = resource->memory;
    if (!frame_is_open() || !resource_is_usable(resource))
        return;
    CallTag tag = frame_tag(object, PHASE_CREATE);
    tag.phase = phase;
    note_placement_args args = {memory ? memory->object.id : 0, resource->offset, resource->size,
                                memory && memory->ever_mapped && resource->linear};
    frame_record_ids(tag, CMD_note_placement, &args);
    if (resource->address)
        record_address(resource, phase);
}

static void snapshot_resource(Object *object)
{
    resource_record_placement(object, PHASE_CREATE);
}

static void finish_resource(Object *object)
{
    contents_forget((Resource *)object);
    memory_detach((Resource *)object);
}

static void init_resource(Resource *resource, bool linear)
{
    resource->linear = linear;
    resource->object.snapshot = snapshot_resource;
    resource->object.finish = finish_resource;
}

void resources_create_buffer(const Invocation *call)
{
    vkCreateBuffer_args *args = call->args, changed = *args;
    VkBufferCreateInfo info = *args->pCreateInfo;
    info.usage |= VK_BUFFER_USAGE_TRANSFER_SRC_BIT;
    changed.pCreateInfo = &info;
    invocation_forward(call, &changed);
    args->result = changed.result;
    objects_lock();
    Resource *buffer = objects_adopt(call, sizeof *buffer);
    if (buffer) {
        init_resource(buffer, true);
        buffer->size = info.size;
    }
    objects_unlock();
}

Image *image_add(Device *device, VkImage handle, const VkImageCreateInfo *info)
{
    size_t count = (size_t)2 * info->mipLevels * info->arrayLayers;
    Image *image = objects_add(device, CLASS_VkImage, HANDLE(handle), sizeof *image + count * sizeof *image->layouts);
    if (!image)
        return NULL;
    init_resource(&image->resource, info->tiling == VK_IMAGE_TILING_LINEAR);
    image->info = *info;
    image->info.pNext = image->info.pQueueFamilyIndices = NULL;
    image->aspects = format_aspects(info->format);
    for (size_t i = 0; i < count; i++)
        image->layouts[i] = info->initialLayout;
    return image;
}

void resources_create_image(const Invocation *call)
{
    vkCreateImage_args *args = call->args, changed = *args;
    Arena arena = {0};
    VkImageCreateInfo info = image_info_with_transfer(&arena, args->pCreateInfo);
    changed.pCreateInfo = &info;
    invocation_forward(call, &changed);
    args->result = changed.result;
    objects_lock();
    if (args->result == VK_SUCCESS)
        objects_describe((Object *)image_add(call->device, *args->pImage, &info), call->command, args, PHASE_FRAME);
    objects_unlock();
    arena_finish(&arena);
}

void resources_destroy(const Invocation *call)
{
    uint32_t class_index = call->command == CMD_vkDestroyImage ? CLASS_VkImage : CLASS_VkBuffer;
    objects_lock();
    contents_before_loss(objects_find(call->device, class_index, HANDLE(((vkDestroyBuffer_args *)call->args)->buffer)));
    objects_retire(call);
    objects_unlock();
    invocation_forward(call, call->args);
}

void resources_create_buffer_view(const Invocation *call)
{
    vkCreateBufferView_args *args = call->args;
    invocation_forward(call, args);
    objects_lock();
    View *view = objects_adopt(call, sizeof *view);
    if (view)
        view->resource = objects_find(call->device, CLASS_VkBuffer, HANDLE(args->pCreateInfo->buffer));
    objects_unlock();
}

void resources_create_image_view(const Invocation *call)
{
    vkCreateImageView_args *args = call->args, changed = *args;
    Arena arena = {0};
    VkImageViewCreateInfo info = *args->pCreateInfo;
    /* An imageless framebuffer must name the usage exactly, and cannot know whether it is the view's or the image's. */
    VkImageViewUsageCreateInfo *usage = chain_edit(&arena, &info.pNext, VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO);
    objects_lock();
    Image *image = objects_find(call->device, CLASS_VkImage, HANDLE(info.image));
    objects_unlock();
    if (usage && image)
        usage->usage |= image_usage_with_transfer(usage->usage) & image->info.usage;
    changed.pCreateInfo = &info;
    invocation_forward(call, &changed);
    args->result = changed.result;
    arena_finish(&arena);
    objects_lock();
    View *view = objects_adopt(call, sizeof *view);
    if (view) {
        view->resource = (Resource *)image;
        view->range = info.subresourceRange;
    }
    objects_unlock();
}

void resources_get_requirements(const Invocation *call)
{
    if (layer_canonical(call->command) == CMD_vkGetDeviceBufferMemoryRequirements) {
        vkGetDeviceBufferMemoryRequirements_args changed = *(vkGetDeviceBufferMemoryRequirements_args *)call->args;
        VkDeviceBufferMemoryRequirements question = *changed.pInfo;
        VkBufferCreateInfo info = *question.pCreateInfo;
        info.usage |= VK_BUFFER_USAGE_TRANSFER_SRC_BIT;
        question.pCreateInfo = &info;
        changed.pInfo = &question;
        invocation_forward(call, &changed);
        return;
    }
    /* The arguments of the sparse form begin alike. */
    vkGetDeviceImageMemoryRequirements_args *args = call->args;
    Arena arena = {0};
    VkDeviceImageMemoryRequirements question = *args->pInfo;
    VkImageCreateInfo info = image_info_with_transfer(&arena, question.pCreateInfo);
    const VkDeviceImageMemoryRequirements *given = args->pInfo;
    question.pCreateInfo = &info;
    args->pInfo = &question;
    invocation_forward(call, args);
    args->pInfo = given;
    arena_finish(&arena);
}

void resources_get_address(const Invocation *call)
{
    vkGetBufferDeviceAddress_args *args = call->args;
    invocation_forward(call, args);
    objects_lock();
    Resource *buffer = objects_find(call->device, CLASS_VkBuffer, HANDLE(args->pInfo->buffer));
    if (buffer && !buffer->address) {
        buffer->address = args->result;
        if (frame_is_open())
            record_address(buffer, frame_has_made(&buffer->object) ? PHASE_FRAME : PHASE_CREATE);
    }
    objects_unlock();
}
