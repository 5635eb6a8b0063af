#include "tests/vulkan/strict/rays.h"

enum { REAL_SIZE = 32, PREFIX = 32, HANDLE_SIZE = PREFIX + REAL_SIZE, HANDLE_ALIGNMENT = 32, BASE_ALIGNMENT = 64 };
enum { PREFIX_BYTE = 0x5a, MORE_STACK = 96 };

void rays_change_properties(VkPhysicalDeviceProperties2 *properties)
{
    VkPhysicalDeviceRayTracingPipelinePropertiesKHR *rays =
        base_in_chain(properties, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_PROPERTIES_KHR);
    if (!rays || rays->shaderGroupHandleSize != REAL_SIZE)
        return;
    rays->shaderGroupHandleSize = HANDLE_SIZE;
    rays->shaderGroupHandleAlignment = HANDLE_ALIGNMENT;
    rays->shaderGroupBaseAlignment = BASE_ALIGNMENT;
}

void rays_change_features(VkPhysicalDeviceFeatures2 *features)
{
    VkPhysicalDeviceRayTracingMaintenance1FeaturesKHR *rays =
        base_in_chain(features, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_MAINTENANCE_1_FEATURES_KHR);
    if (rays)
        rays->rayTracingPipelineTraceRaysIndirect2 = VK_FALSE;
}

static VkResult get_handles(VkDevice handle, VkPipeline pipeline, uint32_t first, uint32_t count, size_t size,
                            void *data)
{
    const Device *device = base_owner(handle);
    if (size < (size_t)count * HANDLE_SIZE)
        base_abort("%zu bytes have no room for %u shader group handles", size, count);
    for (uint32_t i = 0; i < count; i++) {
        uint8_t *own = memset((uint8_t *)data + (size_t)i * HANDLE_SIZE, PREFIX_BYTE, PREFIX);
        MUST(device->GetRayTracingShaderGroupHandlesKHR(handle, pipeline, first + i, 1, REAL_SIZE, own + PREFIX));
    }
    return VK_SUCCESS;
}

static VkDeviceSize get_stack_size(VkDevice handle, VkPipeline pipeline, uint32_t group, VkShaderGroupShaderKHR shader)
{
    const Device *device = base_owner(handle);
    return device->GetRayTracingShaderGroupStackSizeKHR(handle, pipeline, group, shader) + MORE_STACK;
}

static void set_stack_size(VkCommandBuffer commands, uint32_t size)
{
    if (size < MORE_STACK)
        base_complain("ray-stack", "a stack of %u bytes has no room for any shader", size);
    ((const Device *)base_owner(commands))->CmdSetRayTracingPipelineStackSizeKHR(commands, size);
}

static VkStridedDeviceAddressRegionKHR moved(const VkStridedDeviceAddressRegionKHR *given)
{
    if (!given->size)
        return *given;
    if (given->deviceAddress % BASE_ALIGNMENT || given->stride % HANDLE_ALIGNMENT)
        base_complain("table-alignment", "a shader binding table is not aligned as this device needs");
    return (VkStridedDeviceAddressRegionKHR){given->deviceAddress + PREFIX, given->stride, given->size};
}

static void trace(VkCommandBuffer commands, const VkStridedDeviceAddressRegionKHR *raygen,
                  const VkStridedDeviceAddressRegionKHR *miss, const VkStridedDeviceAddressRegionKHR *hit,
                  const VkStridedDeviceAddressRegionKHR *callable, uint32_t width, uint32_t height, uint32_t depth)
{
    const VkStridedDeviceAddressRegionKHR own[] = {moved(raygen), moved(miss), moved(hit), moved(callable)};
    const Device *device = base_owner(commands);
    device->CmdTraceRaysKHR(commands, &own[0], &own[1], &own[2], &own[3], width, height, depth);
}

static void trace_indirect(VkCommandBuffer commands, const VkStridedDeviceAddressRegionKHR *raygen,
                           const VkStridedDeviceAddressRegionKHR *miss, const VkStridedDeviceAddressRegionKHR *hit,
                           const VkStridedDeviceAddressRegionKHR *callable, VkDeviceAddress record)
{
    const VkStridedDeviceAddressRegionKHR own[] = {moved(raygen), moved(miss), moved(hit), moved(callable)};
    const Device *device = base_owner(commands);
    device->CmdTraceRaysIndirectKHR(commands, &own[0], &own[1], &own[2], &own[3], record);
}

const Entry rays_entries[] = {
    ENTRY(GetRayTracingShaderGroupHandlesKHR, get_handles),
    ENTRY(GetRayTracingShaderGroupStackSizeKHR, get_stack_size),
    ENTRY(CmdSetRayTracingPipelineStackSizeKHR, set_stack_size),
    ENTRY(CmdTraceRaysKHR, trace),
    ENTRY(CmdTraceRaysIndirectKHR, trace_indirect),
    {0},
};
