#include "vulkan/allocations.h"

#include <stdlib.h>
#include <string.h>

#define LOCAL VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT
#define VISIBLE VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT
#define COHERENT VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
#define CACHED VK_MEMORY_PROPERTY_HOST_CACHED_BIT

/* The most that nonCoherentAtomSize may be. */
enum { ATOM = 256 };

struct SharedMemory_T {
    VkDeviceSize size;
    VkMemoryPropertyFlags properties;
    HarnessBacking whole;  /* allocated at the first bind, when the types that suit are known */
    SharedMemory overflow; /* for the images that do not fit */
};

static bool addresses_used;

void allocations_allow_addresses(void)
{
    addresses_used = true;
}

static VkMemoryPropertyFlags properties_of(const HarnessBacking *backing)
{
    return backing->device->memory.memoryTypes[backing->type].propertyFlags;
}

/* Returns VK_MAX_MEMORY_TYPES if no type will do. */
static uint32_t nearest_type(const HarnessDevice *device, uint32_t allowed, VkMemoryPropertyFlags wanted)
{
    uint32_t best = VK_MAX_MEMORY_TYPES, least = UINT32_MAX;
    for (uint32_t type = 0; type < device->memory.memoryTypeCount; type++) {
        VkMemoryPropertyFlags has = device->memory.memoryTypes[type].propertyFlags, other = has ^ wanted;
        bool special = has & ~(VkMemoryPropertyFlags)(LOCAL | VISIBLE | COHERENT | CACHED);
        uint32_t distance =
            (other & LOCAL ? 8 : 0) + (other & CACHED ? 4 : 0) + (other & VISIBLE ? 2 : 0) + (other & COHERENT ? 1 : 0);
        if (allowed >> type & 1 && !special && !(wanted & ~has & (VISIBLE | COHERENT)) && distance < least) {
            best = type;
            least = distance;
        }
    }
    return best;
}

static void synchronize(const HarnessBacking *backing, VkDeviceSize offset, VkDeviceSize size,
                        PFN_vkFlushMappedMemoryRanges command)
{
    if (!size || properties_of(backing) & COHERENT)
        return;
    VkDeviceSize start = (backing->offset + offset) / ATOM * ATOM;
    VkDeviceSize end = (backing->offset + offset + size + ATOM - 1) / ATOM * ATOM;
    VkMappedMemoryRange range = {VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE, NULL, backing->memory, start,
                                 (end < backing->memory_size ? end : backing->memory_size) - start};
    MUST(command(backing->device->handle, 1, &range));
}

void allocations_invalidate(const HarnessBacking *backing, VkDeviceSize offset, VkDeviceSize size)
{
    synchronize(backing, offset, size, vkInvalidateMappedMemoryRanges);
}

void allocations_flush(const HarnessBacking *backing, VkDeviceSize offset, VkDeviceSize size)
{
    synchronize(backing, offset, size, vkFlushMappedMemoryRanges);
}

/* A heap may be too small, as the video memory that the host can see often is. The next nearest type is then taken. */
static void allocate(HarnessBacking *backing, uint32_t allowed, VkMemoryPropertyFlags properties)
{
    VkMemoryAllocateFlagsInfo addressable = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
        .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT,
    };
    VkMemoryAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .pNext = addresses_used ? &addressable : NULL,
        .allocationSize = backing->memory_size,
    };
    for (;; allowed &= ~(1U << backing->type)) {
        backing->type = info.memoryTypeIndex = nearest_type(backing->device, allowed, properties);
        if (backing->type == VK_MAX_MEMORY_TYPES)
            harness_fail("this device has no room for %zu bytes with the memory properties 0x%x; close other programs, "
                         "or choose another with --device",
                         (size_t)backing->memory_size, properties);
        if (vkAllocateMemory(backing->device->handle, &info, NULL, &backing->memory) == VK_SUCCESS)
            return;
    }
}

HarnessBacking allocations_own(const HarnessDevice *device, VkMemoryRequirements needs,
                               VkMemoryPropertyFlags properties, bool zeroed)
{
    HarnessBacking backing = {.device = device, .size = needs.size, .memory_size = needs.size};
    allocate(&backing, needs.memoryTypeBits, properties);
    zeroed = zeroed && properties_of(&backing) & VISIBLE;
    if (zeroed || properties & VISIBLE)
        MUST(vkMapMemory(device->handle, backing.memory, 0, VK_WHOLE_SIZE, 0, (void **)&backing.mapped));
    if (zeroed) {
        memset(backing.mapped, 0, backing.size);
        allocations_flush(&backing, 0, backing.size);
    }
    if (zeroed && !(properties & VISIBLE)) {
        vkUnmapMemory(device->handle, backing.memory);
        backing.mapped = NULL;
    }
    return backing;
}

void allocations_free(const HarnessBacking *backing)
{
    if (backing->memory && !backing->shared)
        vkFreeMemory(backing->device->handle, backing->memory, NULL);
    for (HarnessBacking *own = backing->more, *next; own; own = next) {
        next = own->more;
        vkFreeMemory(own->device->handle, own->memory, NULL);
        free(own);
    }
}

SharedMemory create_shared_memory(VkDeviceSize size, VkMemoryPropertyFlags properties)
{
    SharedMemory memory = harness_allocate(sizeof *memory);
    memory->size = size;
    memory->properties = properties;
    return memory;
}

HarnessBacking allocations_share(const HarnessDevice *device, VkMemoryRequirements needs, SharedMemory memory,
                                 VkDeviceSize offset, bool linear)
{
    if (!linear && offset % needs.alignment != 0)
        return allocations_own(device, needs, memory->properties, true);
    if (!memory->whole.memory) {
        VkMemoryRequirements all = needs;
        all.size = (memory->size > offset + needs.size ? memory->size : offset + needs.size) +
                   (linear ? ALLOCATIONS_SLACK : 0);
        memory->whole = allocations_own(device, all, memory->properties, true);
    }
    HarnessBacking backing = memory->whole;
    bool fits = offset + needs.size <= backing.size && needs.memoryTypeBits >> backing.type & 1;
    if (!fits && !linear) {
        if (!memory->overflow)
            memory->overflow = create_shared_memory(0, memory->properties);
        return allocations_share(device, needs, memory->overflow, offset, linear);
    }
    if (!fits || offset % needs.alignment != 0)
        harness_fail("this device cannot overlap resources as the program's did: one at offset %zu needs %zu bytes, "
                     "aligned to %zu; replay on the captured driver",
                     (size_t)offset, (size_t)needs.size, (size_t)needs.alignment);
    backing.offset = offset;
    backing.size = needs.size;
    backing.mapped = backing.mapped ? backing.mapped + offset : NULL;
    backing.shared = memory;
    return backing;
}
