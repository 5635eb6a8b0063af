#include "capture/vulkan/objects/aliases.h"

#include "capture/vulkan/base/chain.h"

#include <string.h>

static void visit_overlaps(LayerResource *resource, VkDeviceSize offset, VkDeviceSize size,
                           void (*visitor)(LayerResource *other, void *resource))
{
    Range range = {resource->offset + offset, resource->offset + offset + size};
    for (LayerResource *other = NULL; (other = memory_next_overlap(resource->memory, other, range));)
        visitor(other, resource);
}

static bool are_twins(const LayerImage *a, const LayerImage *b)
{
    const VkImageCreateInfo *x = &a->info, *y = &b->info;
    return x->flags & y->flags & VK_IMAGE_CREATE_ALIAS_BIT && a->resource.offset == b->resource.offset &&
           x->imageType == y->imageType && x->format == y->format && x->tiling == y->tiling &&
           x->samples == y->samples && x->mipLevels == y->mipLevels && x->arrayLayers == y->arrayLayers &&
           memcmp(&x->extent, &y->extent, sizeof x->extent) == 0 && x->usage == y->usage && x->flags == y->flags;
}

void aliases_join(LayerImage *image, LayerImage *older)
{
    if (image->resource.twin != &image->resource || image_subresource_count(image) != image_subresource_count(older))
        return;
    image->resource.twin = older->resource.twin;
    older->resource.twin = &image->resource;
    image->life = older->life;
    image->doubted = older->doubted;
    memcpy(image->subresources, older->subresources, image_subresource_count(image) * sizeof(Subresource));
}

static void meet(LayerResource *other, void *user)
{
    LayerImage *bound = image_of_resource(user), *earlier = image_of_resource(other);
    if (other == user)
        return;
    if (bound && earlier && are_twins(bound, earlier))
        aliases_join(bound, earlier);
    if (bound)
        bound->overlapped = true;
    if (earlier)
        earlier->overlapped = true;
    LayerImage *image = bound ? bound : earlier;
    if (!bound != !earlier && !image->resource.linear) {
        image->under_buffer = true;
        image->under_shader |= (bound ? other : (LayerResource *)user)->shaders_write;
        other->object.device->has_images_under_buffers = true;
    }
}

void aliases_note_bind(LayerResource *resource)
{
    if (resource && resource->memory && resource->memory->has_images)
        visit_overlaps(resource, 0, resource->size, meet);
}

static void displace(LayerResource *other, void *user)
{
    LayerResource *taker = user;
    LayerImage *image = image_of_resource(other);
    /* The host knows where a linear image's bytes lie, so they mean something whoever else wrote them. */
    if (!image || other == taker || image->life == IMAGE_DEAD || (other->linear && taker->linear))
        return;
    EACH_TWIN (twin, taker)
        if (twin == other)
            return;
    image->life = IMAGE_DEAD;
    image->doubted = false;
    for (size_t i = 0; i < image_subresource_count(image); i++)
        image->subresources[i] = (Subresource){.layout = VK_IMAGE_LAYOUT_UNDEFINED};
    other->ownership.release_count = 0;
}

void aliases_end_doubt(LayerImage *image)
{
    EACH_TWIN (twin, &image->resource)
        ((LayerImage *)twin)->doubted = false;
}

void aliases_take_for_image(LayerImage *image)
{
    aliases_end_doubt(image);
    if (image->life == IMAGE_LIVE)
        return;
    EACH_TWIN (twin, &image->resource)
        ((LayerImage *)twin)->life = IMAGE_LIVE;
    if (image->resource.memory)
        visit_overlaps(&image->resource, 0, image->resource.size, displace);
}

void aliases_take_for_buffer(LayerResource *buffer, Range range)
{
    if (buffer->memory->has_images && !range_is_empty(range))
        visit_overlaps(buffer, range.begin, range.end - range.begin, displace);
}

static void doubt(LayerResource *other, void *buffer)
{
    (void)buffer;
    LayerImage *image = image_of_resource(other);
    if (image && image->under_buffer && image->life == IMAGE_LIVE)
        image->doubted = true;
}

void aliases_doubt_under(LayerResource *buffer, Range range)
{
    if (buffer->memory->has_images && !range_is_empty(range))
        visit_overlaps(buffer, range.begin, range.end - range.begin, doubt);
}

/* `plane` is 0 unless the image is disjoint. */
static VkDeviceSize measure(const LayerDevice *device, VkImage image, VkImageAspectFlagBits plane)
{
    VkImagePlaneMemoryRequirementsInfo which = {VK_STRUCTURE_TYPE_IMAGE_PLANE_MEMORY_REQUIREMENTS_INFO, NULL, plane};
    VkImageMemoryRequirementsInfo2 question = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_REQUIREMENTS_INFO_2, &which, image};
    VkMemoryRequirements2 needs = {.sType = VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2};
    if (plane)
        NEXT(device, vkGetImageMemoryRequirements2)(device->handle, &question, &needs);
    else
        NEXT(device, vkGetImageMemoryRequirements)(device->handle, image, &needs.memoryRequirements);
    return needs.memoryRequirements.size;
}

static void bind_image(LayerDevice *device, const VkBindImageMemoryInfo *info)
{
    LayerImage *image = objects_find(device, CLASS_VkImage, HANDLE(info->image));
    if (!image || !info->memory)
        return;
    const VkBindImagePlaneMemoryInfo *named = chain_find(info->pNext, VK_STRUCTURE_TYPE_BIND_IMAGE_PLANE_MEMORY_INFO);
    VkImageAspectFlagBits plane = named && image->parts != image->aspects ? named->planeAspect : 0;
    Range range = {info->memoryOffset, info->memoryOffset + measure(device, info->image, plane)};
    if (plane > VK_IMAGE_ASPECT_PLANE_0_BIT) {
        image->later_planes[plane == VK_IMAGE_ASPECT_PLANE_2_BIT].memory = HANDLE(info->memory);
        image->later_planes[plane == VK_IMAGE_ASPECT_PLANE_2_BIT].range = range;
        return;
    }
    image->resource.size = range.end - range.begin;
    resource_bind(&image->resource, info->memory, range.begin);
    aliases_note_bind(&image->resource);
}

void aliases_bind_images(const LayerCall *call)
{
    dispatch_forward(call, call->args);
    objects_lock();
    if (call->command == CMD_vkBindImageMemory) {
        const vkBindImageMemory_args *args = call->args;
        if (args->result == VK_SUCCESS)
            bind_image(call->device, &(VkBindImageMemoryInfo){.image = args->image, args->memory, args->memoryOffset});
    } else {
        const vkBindImageMemory2_args *args = call->args;
        for (uint32_t i = 0; i < args->bindInfoCount; i++)
            if (chain_is_bound(args->pBindInfos[i].pNext, args->result))
                bind_image(call->device, &args->pBindInfos[i]);
    }
    objects_unlock();
}
