#include "vulkan/devices.h"

HarnessDevice *devices;

void devices_add(HarnessDevice *device)
{
    vkGetDeviceQueue(device->handle, device->family, 0, &device->queue);
    VkCommandPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
        .queueFamilyIndex = device->family,
    };
    MUST(vkCreateCommandPool(device->handle, &pool, NULL, &device->pool));
    device->next = devices;
    devices = device;
    device->own_commands = allocate_command_buffer(device->handle);
}

HarnessDevice *devices_find(VkDevice handle)
{
    for (HarnessDevice *device = devices; device; device = device->next) {
        if (device->handle == handle)
            return device;
    }
    harness_fail("a call names a device that did not come from create_device()");
}

VkQueue get_queue(VkDevice device)
{
    return devices_find(device)->queue;
}

VkCommandBuffer allocate_command_buffer(VkDevice device)
{
    VkCommandBufferAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = devices_find(device)->pool,
        .commandBufferCount = 1,
    };
    VkCommandBuffer commands;
    MUST(vkAllocateCommandBuffers(device, &info, &commands));
    return commands;
}

VkCommandBuffer devices_begin_commands(HarnessDevice *device)
{
    VkCommandBufferBeginInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT,
    };
    MUST(vkBeginCommandBuffer(device->own_commands, &info));
    commands_full_barrier(device->own_commands);
    return device->own_commands;
}

void devices_end_commands(HarnessDevice *device)
{
    commands_full_barrier(device->own_commands);
    MUST(vkEndCommandBuffer(device->own_commands));
    VkSubmitInfo submit = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .commandBufferCount = 1,
        .pCommandBuffers = &device->own_commands,
    };
    MUST(vkQueueSubmit(device->queue, 1, &submit, VK_NULL_HANDLE));
    MUST(vkQueueWaitIdle(device->queue));
}

void wait_for_devices(void)
{
    for (HarnessDevice *device = devices; device; device = device->next)
        MUST(vkDeviceWaitIdle(device->handle));
}
