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

void kit_submit_on(KitFamily family, VkCommandBuffer commands, VkSemaphore wait, VkSemaphore signal, VkFence fence)
{
    VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                         .waitSemaphoreCount = wait != NULL,
                         .pWaitSemaphores = &wait,
                         .pWaitDstStageMask = &(VkPipelineStageFlags){VK_PIPELINE_STAGE_ALL_COMMANDS_BIT},
                         .commandBufferCount = commands != NULL,
                         .pCommandBuffers = &commands,
                         .signalSemaphoreCount = signal != NULL,
                         .pSignalSemaphores = &signal};
    KIT_VK(vkQueueSubmit(kit.queues[family].queue, 1, &info, fence));
}

void kit_submit(VkCommandBuffer commands, VkSemaphore wait, VkSemaphore signal, VkFence fence)
{
    kit_submit_on(KIT_GRAPHICS, commands, wait, signal, fence);
}

VkCommandBuffer kit_start_on(KitFamily family)
{
    VkCommandBuffer commands = kit_allocate_commands(kit.queues[family].pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    kit_begin(commands);
    return commands;
}

VkCommandBuffer kit_start(void)
{
    return kit_start_on(KIT_GRAPHICS);
}

void kit_run_on(KitFamily family, VkCommandBuffer commands)
{
    KIT_VK(vkEndCommandBuffer(commands));
    kit_submit_on(family, commands, NULL, NULL, NULL);
    KIT_VK(vkQueueWaitIdle(kit.queues[family].queue));
    vkFreeCommandBuffers(kit.device, kit.queues[family].pool, 1, &commands);
}

void kit_run(VkCommandBuffer commands)
{
    kit_run_on(KIT_GRAPHICS, commands);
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

static void image_barrier(VkCommandBuffer commands, VkImage image, VkImageSubresourceRange range, VkImageLayout from,
                          VkImageLayout to, uint32_t giver, uint32_t taker)
{
    VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                    .dstAccessMask = ANY_ACCESS,
                                    .oldLayout = from,
                                    .newLayout = to,
                                    .srcQueueFamilyIndex = giver,
                                    .dstQueueFamilyIndex = taker,
                                    .image = image,
                                    .subresourceRange = range};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL,
                         0, NULL, 1, &barrier);
}

void kit_transition_range(VkCommandBuffer commands, VkImage image, VkImageSubresourceRange range, VkImageLayout from,
                          VkImageLayout to)
{
    image_barrier(commands, image, range, from, to, VK_QUEUE_FAMILY_IGNORED, VK_QUEUE_FAMILY_IGNORED);
}

static VkImageSubresourceRange all_of(KitImage image)
{
    return (VkImageSubresourceRange){kit_aspects(image.info.format), 0, VK_REMAINING_MIP_LEVELS, 0,
                                     VK_REMAINING_ARRAY_LAYERS};
}

void kit_transition(VkCommandBuffer commands, KitImage image, VkImageLayout from, VkImageLayout to)
{
    kit_transition_range(commands, image.image, all_of(image), from, to);
}

/* Within one family, the first half is the whole transition. */
void kit_hand_over(VkCommandBuffer commands, KitFamily half, KitImage image, VkImageLayout from, VkImageLayout to,
                   KitFamily giver, KitFamily taker)
{
    uint32_t source = kit.queues[giver].family, target = kit.queues[taker].family;
    image_barrier(commands, image.image, all_of(image), source == target && half != giver ? to : from, to, source,
                  target);
}

void kit_hand_over_buffer(VkCommandBuffer commands, VkBuffer buffer, KitFamily giver, KitFamily taker)
{
    VkBufferMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
                                     .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                     .dstAccessMask = ANY_ACCESS,
                                     .srcQueueFamilyIndex = kit.queues[giver].family,
                                     .dstQueueFamilyIndex = kit.queues[taker].family,
                                     .buffer = buffer,
                                     .size = VK_WHOLE_SIZE};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL,
                         1, &barrier, 0, NULL);
}
