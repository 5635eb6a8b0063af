#include "capture/vulkan/structures/store.h"

#include <stdlib.h>

enum { ALIGNMENT = 64, SMALLEST_PAGE = 1 << 20, LARGEST_SHARED_PAGE = 64 << 20, SHARE_OF_HEAP = 4 };

typedef struct StorePage {
    struct StorePage *next;
    LayerDevice *device; /* null once that is destroyed */
    VkDeviceMemory memory;
    VkPipeline pipeline;
    StoreBlock whole;
    Ranges free;
    size_t blocks;
} StorePage;

static StorePage *pages;

static void release_memory(StorePage *page)
{
    LayerDevice *device = page->device;
    if (!device)
        return;
    NEXT(device, vkDestroyPipeline)(device->handle, page->pipeline, NULL);
    NEXT(device, vkDestroyBuffer)(device->handle, page->whole.buffer, NULL);
    NEXT(device, vkFreeMemory)(device->handle, page->memory, NULL);
    page->device = NULL;
}

static void free_page(StorePage *page)
{
    release_memory(page);
    ranges_finish(&page->free);
    free(page);
}

/* Frees the empty pages of this device, or with null of those that are gone, but for `spare`. */
static void free_empty_pages(const LayerDevice *device, const StorePage *spare)
{
    for (StorePage **link = &pages, *page; (page = *link);) {
        if (page->device == device && !page->blocks && page != spare) {
            *link = page->next;
            free_page(page);
        } else {
            link = &page->next;
        }
    }
}

/* Returns VK_MAX_MEMORY_TYPES if none will do. */
static uint32_t choose_type(const LayerDevice *device, uint32_t allowed)
{
    const VkMemoryPropertyFlags needed = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    uint32_t best = VK_MAX_MEMORY_TYPES, best_merit = 0;
    for (uint32_t type = 0; type < device->memory.memoryTypeCount; type++) {
        VkMemoryPropertyFlags has = device->memory.memoryTypes[type].propertyFlags;
        uint32_t merit = 1 + (has & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT ? 0 : 2) +
                         (has & VK_MEMORY_PROPERTY_HOST_CACHED_BIT ? 1 : 0);
        if (allowed >> type & 1 && (has & needed) == needed && merit > best_merit) {
            best = type;
            best_merit = merit;
        }
    }
    return best;
}

static bool give_memory(StorePage *page, VkDeviceSize in_use)
{
    LayerDevice *device = page->device;
    StoreBlock *whole = &page->whole;
    VkMemoryRequirements needs;
    NEXT(device, vkGetBufferMemoryRequirements)(device->handle, whole->buffer, &needs);
    VkMemoryAllocateFlagsInfo flags = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                       .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, needs.size,
                                 choose_type(device, needs.memoryTypeBits)};
    if (info.memoryTypeIndex == VK_MAX_MEMORY_TYPES)
        return false;
    const VkMemoryHeap *heap = &device->memory.memoryHeaps[device->memory.memoryTypes[info.memoryTypeIndex].heapIndex];
    VkDeviceMemory memory;
    if (in_use + needs.size > heap->size / SHARE_OF_HEAP ||
        NEXT(device, vkAllocateMemory)(device->handle, &info, NULL, &memory) != VK_SUCCESS)
        return false;
    page->memory = memory;
    if (NEXT(device, vkBindBufferMemory)(device->handle, whole->buffer, memory, 0) != VK_SUCCESS ||
        NEXT(device, vkMapMemory)(device->handle, memory, 0, VK_WHOLE_SIZE, 0, (void **)&whole->bytes) != VK_SUCCESS)
        return false;
    VkBufferDeviceAddressInfo question = {VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, NULL, whole->buffer};
    whole->address = NEXT(device, vkGetBufferDeviceAddress)(device->handle, &question);
    return true;
}

static StorePage *add_page(LayerDevice *device, VkDeviceSize least)
{
    free_empty_pages(device, NULL);
    VkDeviceSize in_use = 0;
    for (const StorePage *page = pages; page; page = page->next)
        in_use += page->device == device ? page->whole.size : 0;
    VkDeviceSize size = in_use < SMALLEST_PAGE         ? SMALLEST_PAGE
                        : in_use < LARGEST_SHARED_PAGE ? in_use
                                                       : LARGEST_SHARED_PAGE;
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = size < least ? least : size,
        .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                 VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT,
    };
    StorePage *page = calloc(1, sizeof *page);
    if (!page || NEXT(device, vkCreateBuffer)(device->handle, &info, NULL, &page->whole.buffer) != VK_SUCCESS) {
        free(page);
        return NULL;
    }
    page->device = device;
    page->whole.size = info.size;
    if (!ranges_add(&page->free, (Range){0, info.size}) || !give_memory(page, in_use)) {
        free_page(page);
        return NULL;
    }
    page->next = pages;
    return pages = page;
}

static bool cut_block(StorePage *page, VkDeviceSize size, StoreBlock *block)
{
    for (size_t i = 0; i < page->free.count; i++) {
        uint64_t at = page->free.at[i].begin;
        if (page->free.at[i].end - at >= size && ranges_remove(&page->free, (Range){at, at + size})) {
            *block = (StoreBlock){page, page->whole.buffer, at, size, page->whole.address + at, page->whole.bytes + at};
            page->blocks++;
            return true;
        }
    }
    return false;
}

bool store_take(LayerDevice *device, VkDeviceSize size, StoreBlock *block)
{
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    for (StorePage *page = pages; page; page = page->next)
        if (page->device == device && cut_block(page, size, block))
            return true;
    StorePage *page = add_page(device, size);
    return page && cut_block(page, size, block);
}

/* One empty page is kept, since a top level is built anew in every frame. */
void store_give_back(StoreBlock *block)
{
    StorePage *page = block->page;
    if (!page)
        return;
    ranges_add(&page->free, (Range){block->offset, block->offset + block->size});
    *block = (StoreBlock){0};
    if (--page->blocks == 0)
        free_empty_pages(page->device, page->device && page->whole.size <= LARGEST_SHARED_PAGE ? page : NULL);
}

VkPipeline *store_pipeline(const StoreBlock *block)
{
    return &block->page->pipeline;
}

void store_finish(LayerDevice *device)
{
    for (StorePage *page = pages; page; page = page->next)
        if (page->device == device)
            release_memory(page);
    free_empty_pages(NULL, NULL);
}
