#include "tests/vulkan/strict/structures.h"

enum { PADDING = 3 * 1024 };

typedef VkAccelerationStructureBuildGeometryInfoKHR BuildInfo;

typedef struct Structure {
    VkDeviceSize size;
} Structure;

static void get_sizes(VkDevice handle, VkAccelerationStructureBuildTypeKHR type, const BuildInfo *info,
                      const uint32_t *counts, VkAccelerationStructureBuildSizesInfoKHR *sizes)
{
    ((Device *)base_owner(handle))->GetAccelerationStructureBuildSizesKHR(handle, type, info, counts, sizes);
    sizes->accelerationStructureSize += PADDING;
    sizes->buildScratchSize += PADDING;
    sizes->updateScratchSize += PADDING;
}

static VkResult create_structure(VkDevice handle, const VkAccelerationStructureCreateInfoKHR *info,
                                 const VkAllocationCallbacks *allocator, VkAccelerationStructureKHR *made)
{
    VkResult result = ((Device *)base_owner(handle))->CreateAccelerationStructureKHR(handle, info, allocator, made);
    base_lock();
    if (result == VK_SUCCESS)
        ((Structure *)base_add(*made, sizeof(Structure)))->size = info->size;
    base_unlock();
    return result;
}

static void destroy_structure(VkDevice handle, VkAccelerationStructureKHR destroyed,
                              const VkAllocationCallbacks *allocator)
{
    base_forget(destroyed);
    ((Device *)base_owner(handle))->DestroyAccelerationStructureKHR(handle, destroyed, allocator);
}

static void check_build(const Device *device, const BuildInfo *info,
                        const VkAccelerationStructureBuildRangeInfoKHR *ranges)
{
    uint32_t *counts = base_allocate((info->geometryCount + 1) * sizeof *counts);
    for (uint32_t i = 0; i < info->geometryCount; i++)
        counts[i] = ranges[i].primitiveCount;
    VkAccelerationStructureBuildSizesInfoKHR sizes = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
    get_sizes(device->handle, VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, info, counts, &sizes);
    free(counts);
    base_lock();
    VkDeviceSize size = ((const Structure *)base_find(info->dstAccelerationStructure))->size;
    base_unlock();
    if (info->mode == VK_BUILD_ACCELERATION_STRUCTURE_MODE_BUILD_KHR && size < sizes.accelerationStructureSize)
        base_complain("structure-size", "a build needs %zu bytes, and its structure has %zu",
                      (size_t)sizes.accelerationStructureSize, (size_t)size);
    if (info->scratchData.deviceAddress % STRUCTURES_SCRATCH_ALIGNMENT)
        base_complain("scratch-alignment", "the scratch of a build is not aligned");
}

static void build_structures(VkCommandBuffer handle, uint32_t count, const BuildInfo *infos,
                             const VkAccelerationStructureBuildRangeInfoKHR *const *ranges)
{
    const Device *device = base_owner(handle);
    for (uint32_t i = 0; i < count; i++)
        check_build(device, &infos[i], ranges[i]);
    device->CmdBuildAccelerationStructuresKHR(handle, count, infos, ranges);
}

const Entry structures_entries[] = {
    ENTRY(GetAccelerationStructureBuildSizesKHR, get_sizes),
    ENTRY(CreateAccelerationStructureKHR, create_structure),
    ENTRY(DestroyAccelerationStructureKHR, destroy_structure),
    ENTRY(CmdBuildAccelerationStructuresKHR, build_structures),
    {0},
};
