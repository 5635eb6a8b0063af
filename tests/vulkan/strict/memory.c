#include "tests/vulkan/strict/memory.h"

#include "tests/vulkan/strict/uncached.h"

#include <sys/mman.h>
#include <unistd.h>

#define LOCAL VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT
#define VISIBLE VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT
#define COHERENT VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
#define CACHED VK_MEMORY_PROPERTY_HOST_CACHED_BIT

enum { ADDRESS_STEP = 1 << 16, ADDRESS_LEAP = 1 << 26, MOST_LEAPS = 64 };
/* VK_MEMORY_ALLOCATE_ZERO_INITIALIZE_BIT_EXT, which the headers may lack. */
enum { ALLOCATE_ZEROS = 8 };

const VkPhysicalDeviceMemoryProperties memory_properties = {
    .memoryTypeCount = MEMORY_TYPE_COUNT,
    .memoryTypes =
        {
            [MEMORY_VIDEO] = {LOCAL, 0},
            [MEMORY_UNCACHED] = {VISIBLE | COHERENT, 1},
            [MEMORY_NOT_COHERENT] = {VISIBLE | CACHED, 1},
            [MEMORY_VIDEO_MAPPED] = {LOCAL | VISIBLE | COHERENT, 0},
            [MEMORY_CACHED] = {VISIBLE | COHERENT | CACHED, 1},
            [MEMORY_LAZY] = {LOCAL | VK_MEMORY_PROPERTY_LAZILY_ALLOCATED_BIT, 0},
        },
    .memoryHeapCount = 2,
    .memoryHeaps = {{UINT64_C(2) << 30, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}, {UINT64_C(2) << 30, 0}},
};

static Memory *all, *not_coherent;

VkDeviceMemory memory_allocate_hidden(Device *device, VkDeviceSize size, uint32_t word)
{
    VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = size};
    VkDeviceMemory memory;
    uint32_t *words;
    MUST(device->AllocateMemory(device->handle, &info, NULL, &memory));
    MUST(device->MapMemory(device->handle, memory, 0, VK_WHOLE_SIZE, 0, (void **)&words));
    for (size_t i = 0; i < size / sizeof word; i++)
        words[i] = word;
    return memory;
}

VkBuffer memory_cover(Device *device, VkDeviceMemory memory, VkDeviceSize size)
{
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = size,
                               .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    VkBuffer buffer;
    MUST(device->CreateBuffer(device->handle, &info, NULL, &buffer));
    MUST(device->BindBufferMemory(device->handle, buffer, memory, 0));
    return buffer;
}

/* lavapipe's device addresses are the host's, so pages that lie low give low addresses which shaders can follow. */
static void *map_low(size_t size, int flags, int file)
{
    static _Atomic uintptr_t used;
    uintptr_t base = base_setting("STRICT_ADDRESSES", 0x3f000000);
    for (int leaps = 0;; leaps++) {
        void *wanted = (void *)(base + atomic_fetch_add(&used, (size + ADDRESS_STEP - 1) & -(size_t)ADDRESS_STEP));
        void *pages = mmap(wanted, size, PROT_READ | PROT_WRITE, flags, file, 0);
        if (pages == wanted || pages == MAP_FAILED || leaps == MOST_LEAPS)
            return pages;
        munmap(pages, size);
        used += ADDRESS_LEAP;
    }
}

/* A driver may read a little past the end, as lavapipe's own allocations allow. */
static size_t padded_size(const Memory *memory)
{
    return memory->size + MEMORY_ATOM;
}

static void map_own_pages(Memory *memory, bool low, bool counted)
{
    size_t size = padded_size(memory);
    int file = counted ? memfd_create("uncached", MFD_CLOEXEC) : -1;
    int flags = counted ? MAP_SHARED : MAP_PRIVATE | MAP_ANONYMOUS;
    if (counted && (file < 0 || ftruncate(file, size) != 0))
        base_abort("there is no file for uncached memory");
    memory->bytes = low ? map_low(size, flags, file) : mmap(NULL, size, PROT_READ | PROT_WRITE, flags, file, 0);
    if (memory->bytes == MAP_FAILED)
        base_abort("memory is out");
    memory->own_pages = true;
    if (counted) {
        memory->host = uncached_map(file, size);
        close(file);
    }
}

static void destroy(Memory *memory)
{
    if (memory->seen)
        free(memory->host);
    else if (memory->host && memory->host != memory->bytes)
        uncached_unmap(memory->host);
    if (memory->own_pages)
        munmap(memory->bytes, padded_size(memory));
    free(memory->host_before);
    free(memory->seen);
    free(memory);
}

static uint8_t *copy_of(const Memory *memory)
{
    uint8_t *copy = aligned_alloc(MEMORY_ATOM, padded_size(memory) & -(size_t)MEMORY_ATOM);
    if (!copy)
        base_abort("memory is out");
    return memcpy(copy, memory->bytes, memory->size);
}

static VkResult allocate_memory(VkDevice handle, const VkMemoryAllocateInfo *given,
                                const VkAllocationCallbacks *allocator, VkDeviceMemory *made)
{
    if (given->memoryTypeIndex >= MEMORY_TYPE_COUNT)
        base_abort("there is no memory type %u", given->memoryTypeIndex);
    const VkMemoryAllocateFlagsInfo *more = base_in_chain(given->pNext, VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO);
    const VkMemoryDedicatedAllocateInfo *owner =
        base_in_chain(given->pNext, VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO);
    bool imported = base_in_chain(given->pNext, VK_STRUCTURE_TYPE_IMPORT_MEMORY_FD_INFO_KHR) ||
                    base_in_chain(given->pNext, VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT);
    bool external = imported || base_in_chain(given->pNext, VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO);
    VkMemoryAllocateFlags flags = more ? more->flags : 0;

    Device *device = base_owner(handle);
    Memory *memory = base_allocate(sizeof *memory);
    *memory = (Memory){.device = device,
                       .size = given->allocationSize,
                       .type = given->memoryTypeIndex,
                       .can_alias = !external && !(owner && (owner->image || owner->buffer))};
    bool low = flags & VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT;
    bool counted = (memory->type == MEMORY_UNCACHED || memory->type == MEMORY_VIDEO_MAPPED) && uncached_is_counted();
    if (!external && (low || counted))
        map_own_pages(memory, low, counted);
    VkImportMemoryHostPointerInfoEXT pages = {VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT, given->pNext,
                                              VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT, memory->bytes};
    VkMemoryAllocateInfo info = {given->sType, memory->own_pages ? &pages : given->pNext, memory->size, 0};
    VkResult result = device->AllocateMemory(handle, &info, allocator, made);
    if (result != VK_SUCCESS) {
        destroy(memory);
        return result;
    }
    memory->handle = *made;
    MUST(device->MapMemory(handle, *made, 0, VK_WHOLE_SIZE, 0, (void **)&memory->bytes));
    if (!imported && !(flags & ALLOCATE_ZEROS))
        memset(memory->bytes, (uint8_t)MEMORY_GARBAGE, memory->size);
    memory->host = memory->host ? memory->host : memory->bytes;

    base_lock();
    if (memory->type == MEMORY_NOT_COHERENT) {
        memory->host = copy_of(memory);
        memory->host_before = copy_of(memory);
        memory->seen = copy_of(memory);
        memory->next_not_coherent = not_coherent;
        not_coherent = memory;
    }
    memory->next = all;
    memory->link = &all;
    if (all)
        all->link = &memory->next;
    all = memory;
    base_put(*made, memory);
    base_unlock();
    return VK_SUCCESS;
}

VkDeviceSize memory_bytes_from(VkDeviceAddress address)
{
    for (const Memory *it = all; it; it = it->next)
        if (address - (uintptr_t)it->bytes < it->size)
            return (uintptr_t)it->bytes + it->size - address;
    return VK_WHOLE_SIZE;
}

void memory_free(Memory *memory, const VkAllocationCallbacks *allocator)
{
    Device *device = memory->device;
    base_remove(memory->handle);
    *memory->link = memory->next;
    if (memory->next)
        memory->next->link = memory->link;
    for (Memory **link = &not_coherent; *link; link = &(*link)->next_not_coherent) {
        if (*link == memory) {
            *link = memory->next_not_coherent;
            break;
        }
    }
    device->DestroyBuffer(device->handle, memory->whole, NULL);
    device->FreeMemory(device->handle, memory->handle, allocator);
    destroy(memory);
}

static VkResult map_memory(VkDevice device, VkDeviceMemory handle, VkDeviceSize offset, VkDeviceSize size,
                           VkMemoryMapFlags flags, void **pointer)
{
    (void)device, (void)size, (void)flags;
    base_lock();
    Memory *memory = base_find(handle);
    if (!(memory_properties.memoryTypes[memory->type].propertyFlags & VISIBLE))
        base_abort("memory that is not host-visible is mapped");
    if (memory->mapped)
        base_abort("memory is mapped twice");
    memory->mapped = true;
    *pointer = memory->host + offset;
    base_unlock();
    return VK_SUCCESS;
}

static void unmap_memory(VkDevice device, VkDeviceMemory handle)
{
    (void)device;
    base_lock();
    ((Memory *)base_find(handle))->mapped = false;
    base_unlock();
}

#ifdef VK_KHR_map_memory2
static VkResult map_memory2(VkDevice device, const VkMemoryMapInfoKHR *info, void **pointer)
{
    return map_memory(device, info->memory, info->offset, info->size, info->flags, pointer);
}

static VkResult unmap_memory2(VkDevice device, const VkMemoryUnmapInfoKHR *info)
{
    unmap_memory(device, info->memory);
    return VK_SUCCESS;
}
#endif

/* As from a cache, only what the host has changed is written back. */
static void flush_atom(Memory *memory, size_t at, size_t size)
{
    if (memcmp(memory->host + at, memory->host_before + at, size) == 0)
        return;
    memcpy(memory->host_before + at, memory->host + at, size);
    memcpy(memory->seen + at, memory->host_before + at, size);
    memcpy(memory->bytes + at, memory->host_before + at, size);
}

/* What the host has written and not flushed is lost. */
static void invalidate_atom(Memory *memory, size_t at, size_t size)
{
    memcpy(memory->seen + at, memory->bytes + at, size);
    memcpy(memory->host_before + at, memory->seen + at, size);
    memcpy(memory->host + at, memory->seen + at, size);
}

static VkResult for_each_atom(uint32_t count, const VkMappedMemoryRange *ranges,
                              void (*action)(Memory *memory, size_t at, size_t size))
{
    base_lock();
    for (const VkMappedMemoryRange *range = ranges; range < ranges + count; range++) {
        Memory *memory = base_find(range->memory);
        if (!memory->seen)
            continue;
        VkDeviceSize end = range->size == VK_WHOLE_SIZE ? memory->size : range->offset + range->size;
        if (!memory->mapped || end > memory->size || range->offset % MEMORY_ATOM ||
            (end % MEMORY_ATOM && end != memory->size))
            base_abort("a range that is flushed or invalidated is not whole atoms of mapped memory");
        for (size_t at = range->offset; at < end; at += MEMORY_ATOM)
            action(memory, at, LEAST(end - at, MEMORY_ATOM));
    }
    base_unlock();
    return VK_SUCCESS;
}

static VkResult flush_ranges(VkDevice device, uint32_t count, const VkMappedMemoryRange *ranges)
{
    (void)device;
    return for_each_atom(count, ranges, flush_atom);
}

static VkResult invalidate_ranges(VkDevice device, uint32_t count, const VkMappedMemoryRange *ranges)
{
    (void)device;
    return for_each_atom(count, ranges, invalidate_atom);
}

/* The host's copy cannot simply stay as it was: a write of the same value again would then never be flushed. */
static void spoil_changed_atom(Memory *memory, size_t at, size_t size)
{
    if (memcmp(memory->bytes + at, memory->seen + at, size) == 0)
        return;
    for (size_t i = at; i < at + size; i++) {
        if (memory->bytes[i] != memory->seen[i] && memory->host[i] == memory->host_before[i])
            memory->host[i] = memory->host_before[i] = memory->bytes[i] ^ ((i * 2654435761U >> 13 & 0x7e) | 0x81);
        memory->seen[i] = memory->bytes[i];
    }
}

void memory_note_device_writes(const Device *device)
{
    for (Memory *memory = not_coherent; memory; memory = memory->next_not_coherent)
        for (size_t at = 0; memory->device == device && at < memory->size; at += MEMORY_ATOM)
            spoil_changed_atom(memory, at, LEAST(memory->size - at, MEMORY_ATOM));
}

static VkResult get_file_properties(VkDevice handle, VkExternalMemoryHandleTypeFlagBits type, int file,
                                    VkMemoryFdPropertiesKHR *properties)
{
    VkResult result = ((Device *)base_owner(handle))->GetMemoryFdPropertiesKHR(handle, type, file, properties);
    properties->memoryTypeBits = 1 << MEMORY_VIDEO | 1 << MEMORY_VIDEO_MAPPED;
    return result;
}

static VkResult get_pointer_properties(VkDevice handle, VkExternalMemoryHandleTypeFlagBits type, const void *pointer,
                                       VkMemoryHostPointerPropertiesEXT *properties)
{
    Device *device = base_owner(handle);
    VkResult result = device->GetMemoryHostPointerPropertiesEXT(handle, type, pointer, properties);
    properties->memoryTypeBits = 1 << MEMORY_CACHED;
    return result;
}

const Entry memory_entries[] = {
    ENTRY(AllocateMemory, allocate_memory),
    ENTRY(MapMemory, map_memory),
    ENTRY(UnmapMemory, unmap_memory),
#ifdef VK_KHR_map_memory2
    {"vkMapMemory2", (PFN_vkVoidFunction)map_memory2},
    {"vkUnmapMemory2", (PFN_vkVoidFunction)unmap_memory2},
#endif
    ENTRY(FlushMappedMemoryRanges, flush_ranges),
    ENTRY(InvalidateMappedMemoryRanges, invalidate_ranges),
    ENTRY(GetMemoryFdPropertiesKHR, get_file_properties),
    ENTRY(GetMemoryHostPointerPropertiesEXT, get_pointer_properties),
    {0},
};
