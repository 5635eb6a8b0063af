/* Work is submitted before the work on another queue that it waits for, so layouts change in another order than that of
 * submission. The waiting submission's first batch is what the other queue waits for in turn. The validation layer
 * follows layouts in the order of submission, so it is the strict layer that finds a wrong one. */
// tolerated: UNASSIGNED-CoreValidation-DrawState-InvalidImageLayout VUID-vkCmdDraw-None-09600
// driver: strict
#include "tests/vulkan/kit/vulkan.h"

#define TARGET VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL
#define GENERAL VK_IMAGE_LAYOUT_GENERAL

static KitImage image;
static KitBuffer source;
static VkSemaphore there, back;

typedef struct Batch {
    VkTimelineSemaphoreSubmitInfo values;
    VkCommandBuffer commands;
    uint64_t value;
} Batch;

static void setup(void)
{
    if (kit.queue == kit.other_queue)
        kit_skip("a second queue");
    image = kit_texture(1);
    source = kit_buffer(KIT_BYTES, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, 2);
    there = kit_timeline(0);
    back = kit_timeline(0);
}

static VkSubmitInfo submission_of(Batch *batch, const VkSemaphore *wait, const VkSemaphore *signal)
{
    static const VkPipelineStageFlags ALL = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    KIT_VK(vkEndCommandBuffer(batch->commands));
    batch->values = (VkTimelineSemaphoreSubmitInfo){VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                                    NULL,
                                                    wait != NULL,
                                                    &batch->value,
                                                    signal != NULL,
                                                    &batch->value};
    return (VkSubmitInfo){VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          &batch->values,
                          wait != NULL,
                          wait,
                          &ALL,
                          1,
                          &batch->commands,
                          signal != NULL,
                          signal};
}

static void prepare(VkCommandBuffer unused, int frame)
{
    (void)unused;
    Batch first = {.commands = kit_start(), .value = frame}, second = first, third = first;
    second.commands = kit_start();
    third.commands = kit_start();
    kit_transition(first.commands, image, KIT_READ, GENERAL);
    kit_transition(second.commands, image, GENERAL, TARGET);
    VkBufferImageCopy row = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                             .imageOffset.y = frame % KIT_TILE,
                             .imageExtent = {KIT_TILE, 1, 1}};
    vkCmdCopyBufferToImage(second.commands, source.buffer, image.image, TARGET, 1, &row);
    kit_transition(third.commands, image, TARGET, KIT_READ);
    VkSubmitInfo early[] = {submission_of(&first, NULL, &there), submission_of(&third, &back, NULL)};
    VkSubmitInfo late = submission_of(&second, &there, &back);
    KIT_VK(vkQueueSubmit(kit.queue, KIT_COUNT(early), early, NULL));
    KIT_VK(vkQueueSubmit(kit.other_queue, 1, &late, NULL));
    KIT_VK(vkDeviceWaitIdle(kit.device));
}

static void draw(VkCommandBuffer commands, int frame)
{
    (void)frame;
    kit_show_image(commands, 0, image.set, 0);
}

KIT_VULKAN_CASE(.setup = setup, .prepare = prepare, .draw = draw)
