#include "tests/vulkan/strict/poison.h"

#include "common/model/vulkan_formats.h"

/* Enough for the longest row. */
enum { SOURCE_SIZE = 1 << 20 };

typedef struct Poison {
    VkCommandPool pool;
    VkDeviceMemory memory;
    VkBuffer source;
    Slot *filled;
} Poison;

void poison_init(Device *device)
{
    VkCommandPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT};
    device->poison = base_allocate(sizeof(Poison));
    MUST(device->CreateCommandPool(device->handle, &info, NULL, &device->poison->pool));
}

void poison_finish(Device *device)
{
    Poison *poison = device->poison;
    device->DestroyCommandPool(device->handle, poison->pool, NULL);
    device->DestroyBuffer(device->handle, poison->source, NULL);
    device->FreeMemory(device->handle, poison->memory, NULL);
    free(poison);
}

static void begin(const Slot *slot)
{
    VkCommandBufferInheritanceInfo inherited = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO};
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .pInheritanceInfo = &inherited};
    MUST(slot->device->BeginCommandBuffer(slot->commands, &info));
}

static void empty(Slot *slot)
{
    begin(slot);
    MUST(slot->device->EndCommandBuffer(slot->commands));
    slot->filled = false;
}

Slot *poison_create_slot(Device *device)
{
    VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL, device->poison->pool,
                                        VK_COMMAND_BUFFER_LEVEL_SECONDARY, 1};
    Slot *slot = base_allocate(sizeof *slot);
    slot->device = device;
    MUST(device->AllocateCommandBuffers(device->handle, &info, &slot->commands));
    MUST(device->set_loader_data(device->handle, slot->commands));
    empty(slot);
    return slot;
}

void poison_destroy_slot(Slot *slot)
{
    Device *device = slot->device;
    if (slot->filled)
        base_abort("a command buffer is freed while it runs");
    device->FreeCommandBuffers(device->handle, device->poison->pool, 1, &slot->commands);
    free(slot);
}

static void order(const Slot *slot)
{
    const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT,
                               VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    slot->device->CmdPipelineBarrier(slot->commands, all, all, 0, 1, &barrier, 0, NULL, 0, NULL);
}

static VkCommandBuffer fill(Slot *slot)
{
    Poison *poison = slot->device->poison;
    if (!slot->filled) {
        slot->filled = true;
        slot->next_filled = poison->filled;
        poison->filled = slot;
        begin(slot);
        order(slot);
    }
    return slot->commands;
}

void poison_seal(Device *device)
{
    for (const Slot *slot = device->poison->filled; slot; slot = slot->next_filled) {
        order(slot);
        MUST(device->EndCommandBuffer(slot->commands));
    }
}

void poison_empty(Device *device)
{
    for (Slot *slot = device->poison->filled; slot; slot = slot->next_filled)
        empty(slot);
    device->poison->filled = NULL;
}

static void copy_over(Slot *slot, const Image *image, VkImageSubresourceLayers layer, uint32_t slice, VkRect2D area)
{
    Device *device = slot->device;
    Poison *poison = device->poison;
    if (!poison->source) {
        poison->memory = memory_allocate_hidden(device, SOURCE_SIZE, POISON_WORD);
        poison->source = memory_cover(device, poison->memory, SOURCE_SIZE);
    }
    const VulkanFormat *format = vulkan_format(image->info.format);
    uint32_t row_size = (area.extent.width + format->block_width - 1) / format->block_width * format->block_size;
    uint32_t rows = SOURCE_SIZE / row_size * format->block_height;
    for (uint32_t y = 0; y < area.extent.height; y += rows) {
        VkBufferImageCopy strip = {.imageSubresource = layer,
                                   .imageOffset = {area.offset.x, area.offset.y + (int32_t)y, (int32_t)slice},
                                   .imageExtent = {area.extent.width, LEAST(rows, area.extent.height - y), 1}};
        device->CmdCopyBufferToImage(fill(slot), poison->source, image->handle, VK_IMAGE_LAYOUT_GENERAL, 1, &strip);
    }
}

void poison_subresource(Slot *slot, const Image *image, VkImageAspectFlags aspect, uint32_t level, uint32_t layer)
{
    VkImageSubresourceRange one = {aspect, level, 1, layer, 1};
    VkExtent3D size = resources_extent(image, level);
    if (aspect != VK_IMAGE_ASPECT_COLOR_BIT) {
        slot->device->CmdClearDepthStencilImage(fill(slot), image->handle, VK_IMAGE_LAYOUT_GENERAL,
                                                &(VkClearDepthStencilValue){POISON_DEPTH, POISON_STENCIL}, 1, &one);
    } else if (image->info.samples != VK_SAMPLE_COUNT_1_BIT) {
        slot->device->CmdClearColorImage(fill(slot), image->handle, VK_IMAGE_LAYOUT_GENERAL,
                                         &(VkClearColorValue){.float32 = {1, 0, 1, 1}}, 1, &one);
    } else {
        for (uint32_t slice = 0; slice < size.depth; slice++)
            copy_over(slot, image, (VkImageSubresourceLayers){aspect, level, layer, 1}, slice,
                      (VkRect2D){.extent = {size.width, size.height}});
    }
}

void poison_area(Slot *slot, const Image *image, VkImageAspectFlags aspect, uint32_t level, uint32_t layer,
                 VkRect2D area)
{
    VkExtent3D size = resources_extent(image, level);
    bool is_slice = image->info.imageType == VK_IMAGE_TYPE_3D;
    if (area.offset.x + area.extent.width > size.width || area.offset.y + area.extent.height > size.height ||
        !area.extent.width)
        return;
    if (!is_slice && area.extent.width == size.width && area.extent.height == size.height)
        poison_subresource(slot, image, aspect, level, layer);
    else if (image->info.samples == VK_SAMPLE_COUNT_1_BIT)
        copy_over(slot, image, (VkImageSubresourceLayers){aspect, level, is_slice ? 0 : layer, 1}, is_slice ? layer : 0,
                  area);
}

void poison_bytes(Slot *slot, Memory *memory, VkDeviceSize offset, VkDeviceSize size)
{
    VkDeviceSize start = (offset + 3) / 4 * 4, end = (offset + size) / 4 * 4;
    if (!memory->whole)
        memory->whole = memory_cover(slot->device, memory->handle, memory->size);
    if (start < end)
        slot->device->CmdFillBuffer(fill(slot), memory->whole, start, end - start, POISON_WORD);
}
