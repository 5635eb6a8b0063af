/* Shader binding tables, laid out for this device's handles and alignments. */
#include "vulkan/rays/groups.h"
#include "vulkan/resources.h"

#include <stdlib.h>

struct ShaderTable_T {
    VkDevice device;
    VkPipeline pipeline;
    VkBuffer buffer;
    VkDeviceSize offset; /* of the first record */
    uint32_t count;
    size_t handle_size, data_size;
    VkStridedDeviceAddressRegionKHR region, repeated;
};

static VkDeviceSize round_up(VkDeviceSize size, VkDeviceSize alignment)
{
    return (size + alignment - 1) / alignment * alignment;
}

ShaderTable create_shader_table(VkPipeline pipeline, uint32_t count, size_t data_size)
{
    const HarnessDevice *device = groups_find(pipeline)->record.device;
    VkPhysicalDeviceRayTracingPipelinePropertiesKHR limits = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_PROPERTIES_KHR};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &limits};
    vkGetPhysicalDeviceProperties2(device->physical, &all);
    VkDeviceSize stride = round_up(limits.shaderGroupHandleSize + data_size, limits.shaderGroupHandleAlignment);
    if (count > 1 && stride > limits.maxShaderGroupStride)
        harness_fail("this device has no room for %zu bytes in a shader record; choose another with --device",
                     data_size);

    ShaderTable table = harness_allocate(sizeof *table);
    *table = (struct ShaderTable_T){device->handle, pipeline, .count = count,
                                    .handle_size = limits.shaderGroupHandleSize, .data_size = data_size};
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = count * stride + limits.shaderGroupBaseAlignment,
        .usage = VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
                 VK_BUFFER_USAGE_TRANSFER_SRC_BIT,
    };
    MUST(vkCreateBuffer(device->handle, &info, NULL, &table->buffer));
    bind_buffer_memory(table->buffer, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                          VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    VkDeviceAddress start = address_of(table->buffer, 0);
    table->offset = round_up(start, limits.shaderGroupBaseAlignment) - start;
    table->region = (VkStridedDeviceAddressRegionKHR){start + table->offset, stride, count * stride};
    table->repeated = (VkStridedDeviceAddressRegionKHR){start + table->offset, 0, stride};
    return table;
}

void destroy_shader_table(ShaderTable table)
{
    vkDestroyBuffer(table->device, table->buffer, NULL);
    free(table);
}

void set_shader_record(ShaderTable table, uint32_t index, uint32_t group, size_t size, const void *data)
{
    if (index >= table->count || size > table->data_size)
        harness_fail("record %u, with %zu bytes of data, is not within a table that was made for %u records of %zu",
                     index, size, table->count, table->data_size);
    VkDeviceSize offset = table->offset + index * table->region.stride;
    if (group != VK_SHADER_UNUSED_KHR)
        write_buffer(table->buffer, offset, table->handle_size,
                     groups_handle(groups_find(table->pipeline), group, table->handle_size));
    if (size)
        write_buffer(table->buffer, offset + table->handle_size, size, data);
}

void set_shader_records(ShaderTable table, uint32_t count, const uint32_t *groups, size_t size, const void *data)
{
    for (uint32_t i = 0; i < count; i++)
        set_shader_record(table, i, groups[i], size / count, size ? (const uint8_t *)data + i * (size / count) : NULL);
}

const VkStridedDeviceAddressRegionKHR *region_of(ShaderTable table)
{
    static const VkStridedDeviceAddressRegionKHR empty;
    return table ? &table->region : &empty;
}

const VkStridedDeviceAddressRegionKHR *repeated_record_of(ShaderTable table)
{
    return &table->repeated;
}

void write_trace_regions(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset,
                         const VkStridedDeviceAddressRegionKHR *raygen, const VkStridedDeviceAddressRegionKHR *miss,
                         const VkStridedDeviceAddressRegionKHR *hit, const VkStridedDeviceAddressRegionKHR *callable)
{
    /* The record has each size before its stride. */
    const uint64_t words[] = {raygen->deviceAddress,
                              raygen->size,
                              miss->deviceAddress,
                              miss->size,
                              miss->stride,
                              hit->deviceAddress,
                              hit->size,
                              hit->stride,
                              callable->deviceAddress,
                              callable->size,
                              callable->stride};
    commands_full_barrier(commands);
    vkCmdUpdateBuffer(commands, buffer, offset, sizeof words, words);
    commands_full_barrier(commands);
}
