#include "inspect/vulkan/recordings.h"

#include "inspect/vulkan/watcher.h"

static HarnessRecording *current;

HarnessRecording *recordings_find(VkCommandBuffer commands)
{
    return records_find(WATCHED(VK_OBJECT_TYPE_COMMAND_BUFFER), (uint64_t)commands);
}

HarnessRecording *recordings_current(void)
{
    return current;
}

void recordings_set_current(VkCommandBuffer commands)
{
    current = recordings_find(commands);
}

WATCHER(VkResult, vkAllocateCommandBuffers, VkDevice device, const VkCommandBufferAllocateInfo *info,
        VkCommandBuffer *made)
{
    MUST(next_vkAllocateCommandBuffers(device, info, made));
    const VkObjectType type = WATCHED(VK_OBJECT_TYPE_COMMAND_BUFFER);
    for (uint32_t i = 0; i < info->commandBufferCount; i++) {
        HarnessRecording *recording = records_lookup(type, (uint64_t)made[i]);
        recording = recording ? recording : records_add(type, (uint64_t)made[i], device, sizeof *recording);
        recording->record.device = devices_find(device);
    }
    return VK_SUCCESS;
}

WATCHER(VkResult, vkBeginCommandBuffer, VkCommandBuffer commands, const VkCommandBufferBeginInfo *info)
{
    HarnessRecording *recording = recordings_find(commands);
    *recording = (HarnessRecording){.record = recording->record};
    return next_vkBeginCommandBuffer(commands, info);
}

void recordings_track(void)
{
    WATCH(vkAllocateCommandBuffers);
    WATCH(vkBeginCommandBuffer);
}
