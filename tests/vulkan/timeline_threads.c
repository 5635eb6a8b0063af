/* One thread waits on a timeline semaphore while the main one presents and then signals it, so each wait spans the end
 * of a frame. The waiter then fills a buffer for the next frame. Within the frame, work is submitted before the signal
 * that it waits for, and reads what the host wrote in between. */
// display: needed
#include "tests/vulkan/kit/vulkan.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct Timeline {
    VkSemaphore semaphore;
    _Atomic uint64_t signalled;
} Timeline;

static Timeline presented, filled, released;
static KitBuffer from_waiter, written_late;
static VkCommandBuffer stir;
static pthread_t waiter;
static sem_t waiting;

static void wait_for(Timeline *timeline, uint64_t value)
{
    /* The validation layer loses track if a wait returns before the signal does. */
    while (getenv("VK_INSTANCE_LAYERS") && timeline->signalled < value)
        usleep(1000);
    VkSemaphoreWaitInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, NULL, 0, 1, &timeline->semaphore, &value};
    KIT_VK(vkWaitSemaphores(kit.device, &info, UINT64_MAX));
}

static void signal_value(Timeline *timeline, uint64_t value)
{
    VkSemaphoreSignalInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, NULL, timeline->semaphore, value};
    KIT_VK(vkSignalSemaphore(kit.device, &info));
    timeline->signalled = value;
}

static void *follow_presents(void *unused)
{
    for (int frame = 1; frame <= KIT_FRAMES; frame++) {
        sem_post(&waiting);
        wait_for(&presented, frame);
        kit_pattern(from_waiter.words, KIT_BYTES, 10 + frame);
        signal_value(&filled, frame);
    }
    return unused;
}

static void setup(void)
{
    presented.semaphore = kit_timeline(0);
    filled.semaphore = kit_timeline(0);
    released.semaphore = kit_timeline(0);
    from_waiter = kit_buffer(KIT_BYTES, 0, 1);
    written_late = kit_buffer(KIT_BYTES, 0, 2);
    stir = kit_start();
    kit_stir(stir, written_late.set);
    KIT_VK(vkEndCommandBuffer(stir));
    sem_init(&waiting, 0, 0);
    KIT_CHECK(pthread_create(&waiter, NULL, follow_presents, NULL) == 0);
}

static void submit_before_signal(int frame)
{
    VkSemaphoreSubmitInfo wait = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
                                  .semaphore = released.semaphore,
                                  .value = frame,
                                  .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
    VkCommandBufferSubmitInfo commands = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, .commandBuffer = stir};
    VkSubmitInfo2 info = {VK_STRUCTURE_TYPE_SUBMIT_INFO_2, NULL, 0, 1, &wait, 1, &commands, 0, NULL};
    KIT_VK(vkQueueSubmit2(kit.queue, 1, &info, NULL));
    kit_pattern(written_late.words, KIT_BYTES / 2, 20 + frame);
    signal_value(&released, frame);
}

static void draw(VkCommandBuffer commands, int frame)
{
    (void)frame;
    kit_show_buffer(commands, 0, from_waiter.set);
    kit_show_buffer(commands, 1, written_late.set);
}

static void draw_frame(int frame)
{
    wait_for(&filled, frame - 1);
    sem_wait(&waiting);
    submit_before_signal(frame);
    kit_frame(frame);
    signal_value(&presented, frame);
}

static void finish(void)
{
    pthread_join(waiter, NULL);
}

KIT_VULKAN_CASE(.setup = setup, .draw = draw, .frame = draw_frame, .finish = finish)
