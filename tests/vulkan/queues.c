/* Another thread computes on a second queue, and hands the result over with a semaphore. The software drivers have one
 * queue, which then stands for both. */
#include "tests/vulkan/kit/vulkan.h"

#include <pthread.h>

static KitBuffer words;
static VkCommandBuffer compute;
static VkSemaphore computed;

static void setup(void)
{
    words = kit_buffer(KIT_BYTES, 0, 1);
    computed = KIT_CREATE(Semaphore, .flags = 0);
    compute = kit_start();
    kit_stir(compute, words.set);
    KIT_VK(vkEndCommandBuffer(compute));
}

static void *submit_compute(void *unused)
{
    VkSubmitInfo batches[] = {
        {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &compute},
        {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .signalSemaphoreCount = 1, .pSignalSemaphores = &computed}};
    KIT_VK(vkQueueSubmit(kit.other_queue, KIT_COUNT(batches), batches, NULL));
    return unused;
}

static void draw(VkCommandBuffer commands, int frame)
{
    (void)frame;
    pthread_t thread;
    KIT_CHECK(pthread_create(&thread, NULL, submit_compute, NULL) == 0 && pthread_join(thread, NULL) == 0);
    kit_submit(NULL, computed, NULL, NULL);
    kit_show_buffer(commands, 0, words.set);
}

KIT_VULKAN_CASE(.setup = setup, .draw = draw)
