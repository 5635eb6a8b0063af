/* Command buffers, submission and barriers. */
#include "tests/vulkan/kit/parts.h"

#define ANY_ACCESS (VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT)

VkCommandBuffer kit_allocate_commands(VkCommandPool pool, VkCommandBufferLevel level)
{
    VkCommandBufferAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                        .commandPool = pool,
                                        .level = level,
                                        .commandBufferCount = 1};
    VkCommandBuffer commands;
    KIT_VK(vkAllocateCommandBuffers(kit.device, &info, &commands));
    return commands;
}

void kit_begin(VkCommandBuffer commands)
{
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    KIT_VK(vkBeginCommandBuffer(commands, &info));
}

void kit_begin_secondary(VkCommandBuffer commands)
{
    VkCommandBufferInheritanceInfo inherited = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO,
                                                .renderPass = kit.pass};
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT |
                                              VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT,
                                     .pInheritanceInfo = &inherited};
    KIT_VK(vkBeginCommandBuffer(commands, &info));
}

void kit_submit(VkCommandBuffer commands, VkSemaphore wait, VkSemaphore signal, VkFence fence)
{
    VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                         .waitSemaphoreCount = wait != NULL,
                         .pWaitSemaphores = &wait,
                         .pWaitDstStageMask = &(VkPipelineStageFlags){VK_PIPELINE_STAGE_ALL_COMMANDS_BIT},
                         .commandBufferCount = commands != NULL,
                         .pCommandBuffers = &commands,
                         .signalSemaphoreCount = signal != NULL,
                         .pSignalSemaphores = &signal};
    KIT_VK(vkQueueSubmit(kit.queue, 1, &info, fence));
}

VkCommandBuffer kit_start(void)
{
    VkCommandBuffer commands = kit_allocate_commands(kit.pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    kit_begin(commands);
    return commands;
}

void kit_run(VkCommandBuffer commands)
{
    KIT_VK(vkEndCommandBuffer(commands));
    kit_submit(commands, NULL, NULL, NULL);
    KIT_VK(vkQueueWaitIdle(kit.queue));
    vkFreeCommandBuffers(kit.device, kit.pool, 1, &commands);
}

void kit_barrier(VkCommandBuffer commands)
{
    VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                               .dstAccessMask = ANY_ACCESS};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, NULL, 0,
                         NULL);
}

void kit_transition_range(VkCommandBuffer commands, VkImage image, VkImageSubresourceRange range, VkImageLayout from,
                          VkImageLayout to)
{
    VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                    .dstAccessMask = ANY_ACCESS,
                                    .oldLayout = from,
                                    .newLayout = to,
                                    .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .image = image,
                                    .subresourceRange = range};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL,
                         0, NULL, 1, &barrier);
}

void kit_transition(VkCommandBuffer commands, KitImage image, VkImageLayout from, VkImageLayout to)
{
    VkImageSubresourceRange all = {kit_aspects(image.info.format), 0, VK_REMAINING_MIP_LEVELS, 0,
                                   VK_REMAINING_ARRAY_LAYERS};
    kit_transition_range(commands, image.image, all, from, to);
}
