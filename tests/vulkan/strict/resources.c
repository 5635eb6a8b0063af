#include "tests/vulkan/strict/resources.h"

#include "common/model/vulkan_formats.h"
#include "tests/vulkan/strict/physical.h"

#include <inttypes.h>

enum { BUFFER_ALIGNMENT = 256, IMAGE_ALIGNMENT = 4096, MOST_SWAPCHAIN_IMAGES = 64 };
/* VK_IMAGE_USAGE_HOST_TRANSFER_BIT, which the headers may lack. */
enum { USAGE_HOST_TRANSFER = 0x400000 };
enum { ALL_TYPES = (1 << MEMORY_LAZY) - 1, VIDEO_TYPES = 1 << MEMORY_VIDEO | 1 << MEMORY_VIDEO_MAPPED };

typedef struct Swapchain {
    uint32_t count;
    VkImage images[MOST_SWAPCHAIN_IMAGES];
} Swapchain;

Subresource *resources_subresource(const Image *image, VkImageAspectFlags aspect, uint32_t level, uint32_t layer)
{
    size_t plane = aspect == VK_IMAGE_ASPECT_STENCIL_BIT;
    return &image->state->subresources[(plane * image->info.mipLevels + level) * image->info.arrayLayers + layer];
}

VkExtent3D resources_extent(const Image *image, uint32_t level)
{
    VkExtent3D whole = image->info.extent;
    return (VkExtent3D){MOST(whole.width >> level, 1), MOST(whole.height >> level, 1), MOST(whole.depth >> level, 1)};
}

static void round_up(VkMemoryRequirements *needs, VkDeviceSize alignment, uint32_t types)
{
    needs->alignment = MOST(needs->alignment, alignment);
    needs->size = (needs->size + alignment - 1) / alignment * alignment;
    needs->memoryTypeBits = types;
}

static void round_for_image(VkMemoryRequirements *needs, VkImageCreateInfo info)
{
    uint32_t lazy = info.usage & VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT ? 1 << MEMORY_LAZY : 0;
    round_up(needs, IMAGE_ALIGNMENT, info.tiling == VK_IMAGE_TILING_OPTIMAL ? VIDEO_TYPES | lazy : ALL_TYPES);
}

static VkImageCreateInfo info_of(VkImage handle)
{
    base_lock();
    VkImageCreateInfo info = ((Image *)base_find(handle))->info;
    base_unlock();
    return info;
}

static void get_buffer_needs(VkDevice handle, VkBuffer buffer, VkMemoryRequirements *needs)
{
    ((Device *)base_owner(handle))->GetBufferMemoryRequirements(handle, buffer, needs);
    round_up(needs, BUFFER_ALIGNMENT, ALL_TYPES);
}

static void get_buffer_needs2(VkDevice handle, const VkBufferMemoryRequirementsInfo2 *info,
                              VkMemoryRequirements2 *needs)
{
    ((Device *)base_owner(handle))->GetBufferMemoryRequirements2(handle, info, needs);
    round_up(&needs->memoryRequirements, BUFFER_ALIGNMENT, ALL_TYPES);
}

static void get_planned_buffer_needs(VkDevice handle, const VkDeviceBufferMemoryRequirements *info,
                                     VkMemoryRequirements2 *needs)
{
    ((Device *)base_owner(handle))->GetDeviceBufferMemoryRequirements(handle, info, needs);
    round_up(&needs->memoryRequirements, BUFFER_ALIGNMENT, ALL_TYPES);
}

static void get_image_needs(VkDevice handle, VkImage image, VkMemoryRequirements *needs)
{
    ((Device *)base_owner(handle))->GetImageMemoryRequirements(handle, image, needs);
    round_for_image(needs, info_of(image));
}

static void get_image_needs2(VkDevice handle, const VkImageMemoryRequirementsInfo2 *info, VkMemoryRequirements2 *needs)
{
    ((Device *)base_owner(handle))->GetImageMemoryRequirements2(handle, info, needs);
    round_for_image(&needs->memoryRequirements, info_of(info->image));
}

static void get_planned_image_needs(VkDevice handle, const VkDeviceImageMemoryRequirements *info,
                                    VkMemoryRequirements2 *needs)
{
    ((Device *)base_owner(handle))->GetDeviceImageMemoryRequirements(handle, info, needs);
    round_for_image(&needs->memoryRequirements, *info->pCreateInfo);
}

static Memory *place(Resource *resource, VkDeviceMemory handle, VkDeviceSize offset, VkMemoryRequirements needs)
{
    Memory *memory = base_find(handle);
    if (!(needs.memoryTypeBits >> memory->type & 1))
        base_abort("a resource is bound to memory of type %u, which does not suit it", memory->type);
    /* Real programs allocate a buffer's own size, and drivers let that pass. */
    if (offset < memory->size && offset + needs.size > memory->size &&
        offset + needs.size - memory->size < needs.alignment) {
        base_complain("short-memory", "a resource of %" PRIu64 " bytes has only %" PRIu64, needs.size,
                      memory->size - offset);
        needs.size = memory->size - offset;
    }
    if (offset % needs.alignment || offset + needs.size > memory->size)
        base_abort("a resource of %" PRIu64 " bytes, aligned to %" PRIu64 ", is bound at %" PRIu64 " of %" PRIu64,
                   needs.size, needs.alignment, offset, memory->size);
    resource->memory = memory;
    resource->offset = offset;
    resource->size = needs.size;
    resource->next = memory->resources;
    memory->resources = resource;
    return memory;
}

static void unplace(const Resource *resource)
{
    Memory *memory = resource->memory;
    for (Resource **link = memory ? &memory->resources : NULL; link && *link; link = &(*link)->next) {
        if (*link == resource) {
            *link = resource->next;
            return;
        }
    }
}

static void free_memory(VkDevice handle, VkDeviceMemory freed, const VkAllocationCallbacks *allocator)
{
    (void)handle;
    base_lock();
    Memory *memory = base_find(freed);
    for (Resource *resource = memory ? memory->resources : NULL; resource; resource = resource->next)
        resource->memory = NULL;
    if (memory)
        memory_free(memory, allocator);
    base_unlock();
}

static VkResult create_buffer(VkDevice handle, const VkBufferCreateInfo *info, const VkAllocationCallbacks *allocator,
                              VkBuffer *made)
{
    const VkBufferUsageFlags for_copies = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    const VkBufferUsageFlags only_read = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                                         VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT;
    Device *device = base_owner(handle);
    VkResult result = device->CreateBuffer(handle, info, allocator, made);
    if (result != VK_SUCCESS)
        return result;
    base_lock();
    *(Buffer *)base_add(*made, sizeof(Buffer)) = (Buffer){
        .resource.exclusive = info->sharingMode == VK_SHARING_MODE_EXCLUSIVE && !device->maintenance9,
        /* The chain may hold the usage instead. */
        .resource.shaders_write = info->pNext || info->usage & ~(for_copies | only_read),
        .handle = *made,
        .size = info->size,
    };
    base_unlock();
    return VK_SUCCESS;
}

static void destroy_buffer(VkDevice handle, VkBuffer destroyed, const VkAllocationCallbacks *allocator)
{
    base_lock();
    Buffer *buffer = base_remove(destroyed);
    if (buffer)
        unplace(&buffer->resource);
    base_unlock();
    free(buffer);
    ((Device *)base_owner(handle))->DestroyBuffer(handle, destroyed, allocator);
}

static void place_buffer(VkDevice handle, VkBuffer buffer, VkDeviceMemory memory, VkDeviceSize offset)
{
    VkMemoryRequirements needs;
    get_buffer_needs(handle, buffer, &needs);
    base_lock();
    place(base_find(buffer), memory, offset, needs);
    base_unlock();
}

static VkResult bind_buffer(VkDevice handle, VkBuffer buffer, VkDeviceMemory memory, VkDeviceSize offset)
{
    place_buffer(handle, buffer, memory, offset);
    return ((Device *)base_owner(handle))->BindBufferMemory(handle, buffer, memory, offset);
}

static VkResult bind_buffers(VkDevice handle, uint32_t count, const VkBindBufferMemoryInfo *infos)
{
    for (uint32_t i = 0; i < count; i++)
        place_buffer(handle, infos[i].buffer, infos[i].memory, infos[i].memoryOffset);
    return ((Device *)base_owner(handle))->BindBufferMemory2(handle, count, infos);
}

static bool can_follow(const Device *device, const VkImageCreateInfo *info)
{
    const VkExternalMemoryImageCreateInfo *external =
        base_in_chain(info->pNext, VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO);
    return !(external && external->handleTypes) && !(info->usage & USAGE_HOST_TRANSFER) &&
           !(info->flags & VK_IMAGE_CREATE_SPARSE_BINDING_BIT) && vulkan_format(info->format)->block_size &&
           !(device->maintenance9 && info->flags & VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT);
}

static void add_image(const Device *device, VkImage handle, const VkImageCreateInfo *info)
{
    Image *image = base_add(handle, sizeof *image);
    image->resource.is_image = true;
    image->resource.exclusive = info->sharingMode == VK_SHARING_MODE_EXCLUSIVE && !device->maintenance9;
    image->resource.shaders_write = info->usage & VK_IMAGE_USAGE_STORAGE_BIT;
    image->handle = handle;
    image->info = *info;
    image->info.pNext = image->info.pQueueFamilyIndices = NULL;
    image->aspects = vulkan_format(info->format)->aspects;
    if (!can_follow(device, info))
        return;
    size_t count = (size_t)2 * info->mipLevels * info->arrayLayers;
    image->state = base_allocate(sizeof(ImageState) + count * sizeof(Subresource));
    image->state->users = 1;
    image->state->count = count;
    /* Such an image takes on the layout of a like one, which may be gone. */
    VkImageLayout layout = info->flags & VK_IMAGE_CREATE_ALIAS_BIT ? LAYOUT_UNKNOWN : info->initialLayout;
    for (size_t i = 0; i < count; i++)
        image->state->subresources[i] = (Subresource){layout, .owner = {NO_FAMILY, NO_FAMILY, 0}};
}

static void drop_state(Image *image)
{
    if (image->state && --image->state->users == 0)
        free(image->state);
    image->state = NULL;
}

static void share_state(Image *image, const Image *with)
{
    bool alike = image->state && with->state && image->state->count == with->state->count;
    drop_state(image);
    if (alike) {
        image->state = with->state;
        image->state->users++;
    }
}

static void remove_image(Device *device, VkImage handle)
{
    Image *image = base_remove(handle);
    if (!image)
        return;
    unplace(&image->resource);
    drop_state(image);
    device->FreeMemory(device->handle, image->hidden_memory, NULL);
    free(image);
}

static VkResult create_image(VkDevice handle, const VkImageCreateInfo *info, const VkAllocationCallbacks *allocator,
                             VkImage *made)
{
    if (physical_lacks_format(info->format))
        base_abort("an image is made with format %d, which the device lacks", info->format);
    Device *device = base_owner(handle);
    VkResult result = device->CreateImage(handle, info, allocator, made);
    base_lock();
    if (result == VK_SUCCESS)
        add_image(device, *made, info);
    base_unlock();
    return result;
}

static void destroy_image(VkDevice handle, VkImage image, const VkAllocationCallbacks *allocator)
{
    Device *device = base_owner(handle);
    base_lock();
    device->DestroyImage(handle, image, allocator);
    remove_image(device, image);
    base_unlock();
}

static bool are_twins(const Image *one, const Image *other)
{
    const VkImageCreateInfo *a = &one->info, *b = &other->info;
    return one->resource.offset == other->resource.offset && a->flags & VK_IMAGE_CREATE_ALIAS_BIT &&
           a->flags == b->flags && a->imageType == b->imageType && a->format == b->format &&
           memcmp(&a->extent, &b->extent, sizeof a->extent) == 0 && a->mipLevels == b->mipLevels &&
           a->arrayLayers == b->arrayLayers && a->samples == b->samples && a->tiling == b->tiling &&
           a->usage == b->usage;
}

/* Changes the binding to what the driver is to be given. */
static void place_image(Device *device, VkBindImageMemoryInfo *bind)
{
    const VkBindImageMemorySwapchainInfoKHR *shown =
        base_in_chain(bind->pNext, VK_STRUCTURE_TYPE_BIND_IMAGE_MEMORY_SWAPCHAIN_INFO_KHR);
    Image *image = base_find(bind->image);
    if (shown && shown->swapchain) {
        share_state(image, base_find(((Swapchain *)base_find(shown->swapchain))->images[shown->imageIndex]));
        return;
    }
    if (image->info.flags & VK_IMAGE_CREATE_DISJOINT_BIT)
        return;
    VkMemoryRequirements needs;
    device->GetImageMemoryRequirements(device->handle, bind->image, &needs);
    round_for_image(&needs, image->info);
    const Memory *memory = place(&image->resource, bind->memory, bind->memoryOffset, needs);
    for (const Resource *other = image->resource.next; other; other = other->next) {
        if (other->is_image && are_twins(image, (const Image *)other)) {
            share_state(image, (const Image *)other);
            break;
        }
    }
    if (image->state && memory->can_alias && image->info.tiling == VK_IMAGE_TILING_OPTIMAL &&
        image->info.initialLayout == VK_IMAGE_LAYOUT_UNDEFINED && !(image->info.flags & VK_IMAGE_CREATE_ALIAS_BIT)) {
        bind->memory = image->hidden_memory = memory_allocate_hidden(device, needs.size, MEMORY_GARBAGE);
        bind->memoryOffset = 0;
    }
}

static VkResult bind_image(VkDevice handle, VkImage image, VkDeviceMemory memory, VkDeviceSize offset)
{
    Device *device = base_owner(handle);
    VkBindImageMemoryInfo bind = {.image = image, .memory = memory, .memoryOffset = offset};
    base_lock();
    place_image(device, &bind);
    base_unlock();
    return device->BindImageMemory(handle, image, bind.memory, bind.memoryOffset);
}

static VkResult bind_images(VkDevice handle, uint32_t count, const VkBindImageMemoryInfo *infos)
{
    Device *device = base_owner(handle);
    Arena arena = {0};
    VkBindImageMemoryInfo *binds = base_copy(&arena, infos, count * sizeof *infos);
    base_lock();
    for (uint32_t i = 0; i < count; i++)
        place_image(device, &binds[i]);
    base_unlock();
    VkResult result = device->BindImageMemory2(handle, count, binds);
    arena_finish(&arena);
    return result;
}

static VkResult create_view(VkDevice handle, const VkImageViewCreateInfo *info, const VkAllocationCallbacks *allocator,
                            VkImageView *made)
{
    VkResult result = ((Device *)base_owner(handle))->CreateImageView(handle, info, allocator, made);
    if (result != VK_SUCCESS)
        return result;
    base_lock();
    const Image *image = base_find(info->image);
    VkImageSubresourceRange range = info->subresourceRange;
    uint32_t layers = image->info.arrayLayers * resources_extent(image, range.baseMipLevel).depth;
    range.aspectMask = image->aspects;
    range.levelCount = LEAST(range.levelCount, image->info.mipLevels - range.baseMipLevel);
    range.layerCount = LEAST(range.layerCount, layers - range.baseArrayLayer);
    *(View *)base_add(*made, sizeof(View)) = (View){info->image, range};
    base_unlock();
    return VK_SUCCESS;
}

static void destroy_view(VkDevice handle, VkImageView view, const VkAllocationCallbacks *allocator)
{
    base_forget(view);
    ((Device *)base_owner(handle))->DestroyImageView(handle, view, allocator);
}

static VkResult create_swapchain(VkDevice handle, const VkSwapchainCreateInfoKHR *given,
                                 const VkAllocationCallbacks *allocator, VkSwapchainKHR *made)
{
    Device *device = base_owner(handle);
    VkResult result = device->CreateSwapchainKHR(handle, given, allocator, made);
    if (result != VK_SUCCESS)
        return result;
    VkImageCreateInfo info = {.imageType = VK_IMAGE_TYPE_2D,
                              .format = given->imageFormat,
                              .extent = {given->imageExtent.width, given->imageExtent.height, 1},
                              .mipLevels = 1,
                              .arrayLayers = given->imageArrayLayers,
                              .samples = VK_SAMPLE_COUNT_1_BIT,
                              .usage = given->imageUsage,
                              .sharingMode = given->imageSharingMode};
    base_lock();
    Swapchain *swapchain = base_add(*made, sizeof *swapchain);
    swapchain->count = MOST_SWAPCHAIN_IMAGES;
    MUST(device->GetSwapchainImagesKHR(handle, *made, &swapchain->count, swapchain->images));
    for (uint32_t i = 0; i < swapchain->count; i++)
        add_image(device, swapchain->images[i], &info);
    base_unlock();
    return VK_SUCCESS;
}

static void destroy_swapchain(VkDevice handle, VkSwapchainKHR destroyed, const VkAllocationCallbacks *allocator)
{
    Device *device = base_owner(handle);
    base_lock();
    Swapchain *swapchain = base_remove(destroyed);
    for (uint32_t i = 0; swapchain && i < swapchain->count; i++)
        remove_image(device, swapchain->images[i]);
    base_unlock();
    free(swapchain);
    device->DestroySwapchainKHR(handle, destroyed, allocator);
}

const Entry resources_entries[] = {
    ENTRY(GetBufferMemoryRequirements, get_buffer_needs),
    ENTRY(GetBufferMemoryRequirements2, get_buffer_needs2),
    ENTRY(GetDeviceBufferMemoryRequirements, get_planned_buffer_needs),
    ENTRY(GetImageMemoryRequirements, get_image_needs),
    ENTRY(GetImageMemoryRequirements2, get_image_needs2),
    ENTRY(GetDeviceImageMemoryRequirements, get_planned_image_needs),
    ENTRY(FreeMemory, free_memory),
    ENTRY(CreateBuffer, create_buffer),
    ENTRY(DestroyBuffer, destroy_buffer),
    ENTRY(BindBufferMemory, bind_buffer),
    ENTRY(BindBufferMemory2, bind_buffers),
    ENTRY(CreateImage, create_image),
    ENTRY(DestroyImage, destroy_image),
    ENTRY(BindImageMemory, bind_image),
    ENTRY(BindImageMemory2, bind_images),
    ENTRY(CreateImageView, create_view),
    ENTRY(DestroyImageView, destroy_view),
    ENTRY(CreateSwapchainKHR, create_swapchain),
    ENTRY(DestroySwapchainKHR, destroy_swapchain),
    {0},
};
