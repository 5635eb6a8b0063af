#include "vulkan/resources.h"

#include "vulkan_formats.h"

#include <stdio.h>
#include <string.h>

struct SharedMemory_T {
    VkDeviceSize size;
    VkMemoryPropertyFlags properties;
    HarnessBacking backing; /* allocated at the first bind, when the types that suit are known */
    uint32_t type;
};

static PFN_vkCreateBuffer next_create_buffer;
static PFN_vkDestroyBuffer next_destroy_buffer;
static PFN_vkCreateImage next_create_image;
static PFN_vkDestroyImage next_destroy_image;

/* Memory must say so if a buffer in it is to have an address. */
static bool addresses_used;

HarnessBuffer *resources_find_buffer(VkBuffer handle)
{
    return records_find(VK_OBJECT_TYPE_BUFFER, (uint64_t)handle);
}

HarnessVkImage *resources_find_image(VkImage handle)
{
    return records_find(VK_OBJECT_TYPE_IMAGE, (uint64_t)handle);
}

static VkResult create_buffer(VkDevice device, const VkBufferCreateInfo *info, const VkAllocationCallbacks *allocator,
                              VkBuffer *handle)
{
    commands_must_succeed(next_create_buffer(device, info, allocator, handle), "vkCreateBuffer");
    HarnessBuffer *buffer = records_add(VK_OBJECT_TYPE_BUFFER, (uint64_t)*handle, device, sizeof *buffer);
    buffer->record.variable = handle;
    buffer->size = info->size;
    addresses_used |= (info->usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT) != 0;
    return VK_SUCCESS;
}

static void destroy_buffer(VkDevice device, VkBuffer handle, const VkAllocationCallbacks *allocator)
{
    if (!handle)
        return;
    HarnessBuffer *buffer = resources_find_buffer(handle);
    next_destroy_buffer(device, handle, allocator);
    vkFreeMemory(device, buffer->backing.own, NULL);
    records_remove(buffer);
}

static void require_image(VkDevice device, const VkImageCreateInfo *info)
{
    /* Such an image may have usages that only the formats of its views allow. */
    if (info->flags & VK_IMAGE_CREATE_EXTENDED_USAGE_BIT)
        return;
    VkImageFormatProperties most;
    VkResult result = vkGetPhysicalDeviceImageFormatProperties(
        devices_find(device)->physical, info->format, info->imageType, info->tiling, info->usage, info->flags, &most);
    if (result == VK_ERROR_FORMAT_NOT_SUPPORTED || (result == VK_SUCCESS && !(most.sampleCounts & info->samples))) {
        fprintf(
            stderr,
            "This device lacks images of VkFormat %d with usage 0x%x and %d samples. The replay may differ or fail.\n",
            info->format, info->usage, info->samples);
    }
}

static VkResult create_image(VkDevice device, const VkImageCreateInfo *info, const VkAllocationCallbacks *allocator,
                             VkImage *handle)
{
    require_image(device, info);
    commands_must_succeed(next_create_image(device, info, allocator, handle), "vkCreateImage");
    size_t count = (size_t)2 * info->mipLevels * info->arrayLayers;
    HarnessVkImage *image =
        records_add(VK_OBJECT_TYPE_IMAGE, (uint64_t)*handle, device, sizeof *image + count * sizeof(VkImageLayout));
    image->record.variable = handle;
    image->info = *info;
    image->info.pNext = image->info.pQueueFamilyIndices = NULL;
    image->aspects = vulkan_format(info->format)->aspects;
    for (size_t i = 0; i < count; i++)
        image->layouts[i] = info->initialLayout;
    return VK_SUCCESS;
}

static void destroy_image(VkDevice device, VkImage handle, const VkAllocationCallbacks *allocator)
{
    if (!handle)
        return;
    HarnessVkImage *image = resources_find_image(handle);
    next_destroy_image(device, handle, allocator);
    vkFreeMemory(device, image->backing.own, NULL);
    records_remove(image);
}

void resources_track(void)
{
    INTERCEPT(vkCreateBuffer, create_buffer, next_create_buffer);
    INTERCEPT(vkDestroyBuffer, destroy_buffer, next_destroy_buffer);
    INTERCEPT(vkCreateImage, create_image, next_create_image);
    INTERCEPT(vkDestroyImage, destroy_image, next_destroy_image);
}

/* Being on the device is a wish; being visible to the host is a need. */
static uint32_t choose_type(const HarnessDevice *device, uint32_t allowed, VkMemoryPropertyFlags properties)
{
    const VkMemoryPropertyFlags choices[] = {properties, properties & ~VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        for (uint32_t type = 0; type < device->memory.memoryTypeCount; type++) {
            if (allowed >> type & 1 && (device->memory.memoryTypes[type].propertyFlags & choices[i]) == choices[i])
                return type;
        }
    }
    harness_fail("this device has no memory with the properties 0x%x for a resource of the frame", properties);
}

/* What the frame replaces unread is not uploaded, but a dump shows it, and should show the same on every run. */
static void zero(const HarnessDevice *device, VkDeviceMemory memory, VkDeviceSize size, uint32_t type)
{
    if (!(device->memory.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT))
        return;
    void *bytes;
    MUST(vkMapMemory(device->handle, memory, 0, VK_WHOLE_SIZE, 0, &bytes));
    memset(bytes, 0, size);
    VkMappedMemoryRange all = {.sType = VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE, .memory = memory, .size = VK_WHOLE_SIZE};
    MUST(vkFlushMappedMemoryRanges(device->handle, 1, &all));
    vkUnmapMemory(device->handle, memory);
}

static HarnessBacking allocate(const HarnessDevice *device, VkDeviceSize size, uint32_t type,
                               VkMemoryPropertyFlags properties, bool zeroed)
{
    VkMemoryAllocateFlagsInfo addressable = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
        .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT,
    };
    VkMemoryAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .pNext = addresses_used ? &addressable : NULL,
        .allocationSize = size,
        .memoryTypeIndex = type,
    };
    HarnessBacking backing = {0};
    MUST(vkAllocateMemory(device->handle, &info, NULL, &backing.own));
    if (zeroed)
        zero(device, backing.own, size, type);
    if (properties & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT)
        MUST(vkMapMemory(device->handle, backing.own, 0, VK_WHOLE_SIZE, 0, (void **)&backing.mapped));
    return backing;
}

static HarnessBacking allocate_own(const HarnessDevice *device, VkMemoryRequirements needs,
                                   VkMemoryPropertyFlags properties, bool zeroed)
{
    return allocate(device, needs.size, choose_type(device, needs.memoryTypeBits, properties), properties, zeroed);
}

static void back_buffer(VkBuffer handle, VkMemoryPropertyFlags properties, bool zeroed)
{
    HarnessBuffer *buffer = resources_find_buffer(handle);
    const HarnessDevice *device = buffer->record.device;
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device->handle, handle, &needs);
    buffer->backing = allocate_own(device, needs, properties, zeroed);
    MUST(vkBindBufferMemory(device->handle, handle, buffer->backing.own, 0));
}

void bind_buffer_memory(VkBuffer handle, VkMemoryPropertyFlags properties)
{
    back_buffer(handle, properties, true);
}

void bind_image_memory(VkImage handle, VkMemoryPropertyFlags properties)
{
    HarnessVkImage *image = resources_find_image(handle);
    const HarnessDevice *device = image->record.device;
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device->handle, handle, &needs);
    image->backing = allocate_own(device, needs, properties, true);
    MUST(vkBindImageMemory(device->handle, handle, image->backing.own, 0));
}

SharedMemory create_shared_memory(VkDeviceSize size, VkMemoryPropertyFlags properties)
{
    SharedMemory memory = harness_allocate(sizeof *memory);
    memory->size = size;
    memory->properties = properties;
    return memory;
}

static HarnessBacking share(const HarnessDevice *device, SharedMemory memory, VkDeviceSize offset,
                            VkMemoryRequirements needs)
{
    if (!memory->backing.own) {
        if (memory->size < offset + needs.size)
            memory->size = offset + needs.size;
        memory->type = choose_type(device, needs.memoryTypeBits, memory->properties);
        memory->backing = allocate(device, memory->size, memory->type, memory->properties, true);
    }
    if (offset % needs.alignment != 0 || offset + needs.size > memory->size ||
        !(needs.memoryTypeBits >> memory->type & 1))
        harness_fail("this device cannot overlap resources as the program's did; replay on the captured driver");
    return (HarnessBacking){.mapped = memory->backing.mapped ? memory->backing.mapped + offset : NULL};
}

void bind_buffer_at(VkBuffer handle, SharedMemory memory, VkDeviceSize offset)
{
    HarnessBuffer *buffer = resources_find_buffer(handle);
    const HarnessDevice *device = buffer->record.device;
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device->handle, handle, &needs);
    buffer->backing = share(device, memory, offset, needs);
    MUST(vkBindBufferMemory(device->handle, handle, memory->backing.own, offset));
}

void bind_image_at(VkImage handle, SharedMemory memory, VkDeviceSize offset)
{
    HarnessVkImage *image = resources_find_image(handle);
    const HarnessDevice *device = image->record.device;
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device->handle, handle, &needs);
    image->backing = share(device, memory, offset, needs);
    MUST(vkBindImageMemory(device->handle, handle, memory->backing.own, offset));
}

HarnessBuffer *resources_create_staging(HarnessDevice *device, VkDeviceSize size)
{
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = (size + 4) & ~(VkDeviceSize)3,
        .usage =
            VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
    };
    VkBuffer handle;
    MUST(vkCreateBuffer(device->handle, &info, NULL, &handle));
    back_buffer(handle, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT, false);
    return resources_find_buffer(handle);
}

HarnessVkImage *resources_create_image_like(const HarnessVkImage *model, VkFormat format, VkImageUsageFlags usage)
{
    VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = format,
        .extent = {model->info.extent.width, model->info.extent.height, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = model->info.samples,
        .usage = usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
    };
    VkImage handle;
    MUST(vkCreateImage(model->record.device->handle, &info, NULL, &handle));
    bind_image_memory(handle, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    return resources_find_image(handle);
}

VkExtent3D resources_image_extent(const HarnessVkImage *image, uint32_t level)
{
    VkExtent3D whole = image->info.extent;
    VkExtent3D size = {whole.width >> level, whole.height >> level, whole.depth >> level};
    return (VkExtent3D){size.width + !size.width, size.height + !size.height, size.depth + !size.depth};
}

void write_buffer(VkBuffer handle, VkDeviceSize offset, size_t size, const void *data)
{
    const HarnessBuffer *buffer = resources_find_buffer(handle);
    if (!buffer->backing.mapped || offset > buffer->size || size > buffer->size - offset)
        harness_fail("write_buffer() needs a range within a buffer in host-visible memory");
    memcpy(buffer->backing.mapped + offset, data, size);
}

void write_image(VkImage handle, uint32_t level, uint32_t layer, uint32_t rows, size_t size, const void *data)
{
    const HarnessVkImage *image = resources_find_image(handle);
    VkSubresourceLayout layout;
    VkImageSubresource subresource = {image->aspects & -image->aspects, level, layer};
    vkGetImageSubresourceLayout(image->record.device->handle, handle, &subresource, &layout);
    size_t slices = resources_image_extent(image, level).depth, row_size = rows ? size / rows / slices : 0;
    if (!image->backing.mapped || row_size > layout.rowPitch || rows > resources_image_extent(image, level).height)
        harness_fail("write_image() needs rows that fit a linear image in host-visible memory");
    for (size_t row = 0; row < rows * slices; row++) {
        memcpy(image->backing.mapped + layout.offset + row / rows * layout.depthPitch + row % rows * layout.rowPitch,
               (const uint8_t *)data + row * row_size, row_size);
    }
}
