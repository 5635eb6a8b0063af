/* Command buffers that were recorded once at start-up, primary and secondary, and others recorded on four threads. */
#include "tests/vulkan/kit/vulkan.h"

#include <pthread.h>

typedef struct Worker {
    int number, frame;
    pthread_t thread;
    VkCommandPool pool;
    VkCommandBuffer primary, secondary;
    KitBuffer buffer;
} Worker;

enum { WORKERS = 4 };

static Worker workers[WORKERS];
static pthread_barrier_t together;
static KitBuffer stirred, written;
static VkCommandBuffer early_primary, early_secondary;

static void record_early(void)
{
    VkCommandBuffer nested = kit_allocate_commands(kit.pool, VK_COMMAND_BUFFER_LEVEL_SECONDARY);
    VkCommandBufferInheritanceInfo nothing = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO};
    VkCommandBufferBeginInfo outside = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                        .pInheritanceInfo = &nothing};
    KIT_VK(vkBeginCommandBuffer(nested, &outside));
    kit_stir(nested, stirred.set);
    KIT_VK(vkEndCommandBuffer(nested));

    /* The data is gone long before the frame. */
    uint32_t words[KIT_TILE];
    kit_pattern(words, sizeof words, 9);
    early_primary = kit_start();
    vkCmdUpdateBuffer(early_primary, stirred.buffer, 0, sizeof words, words);
    memset(words, 0, sizeof words);
    kit_barrier(early_primary);
    vkCmdExecuteCommands(early_primary, 1, &nested);
    KIT_VK(vkEndCommandBuffer(early_primary));

    early_secondary = kit_allocate_commands(kit.pool, VK_COMMAND_BUFFER_LEVEL_SECONDARY);
    kit_begin_secondary(early_secondary);
    kit_show_buffer(early_secondary, 0, stirred.set);
    kit_show_buffer(early_secondary, 1, written.set);
    KIT_VK(vkEndCommandBuffer(early_secondary));
}

static void setup(void)
{
    stirred = kit_buffer(KIT_BYTES, VK_BUFFER_USAGE_TRANSFER_DST_BIT, 1);
    written = kit_buffer(KIT_BYTES, 0, 2);
    record_early();
    pthread_barrier_init(&together, NULL, WORKERS);
    for (int i = 0; i < WORKERS; i++) {
        VkCommandPool pool = KIT_CREATE(CommandPool, .flags = 0);
        workers[i] = (Worker){.number = i,
                              .pool = pool,
                              .primary = kit_allocate_commands(pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY),
                              .secondary = kit_allocate_commands(pool, VK_COMMAND_BUFFER_LEVEL_SECONDARY),
                              .buffer = kit_buffer(KIT_BYTES, 0, 3 + i)};
    }
}

/* The barriers make the four recordings overlap. */
static void *work(void *argument)
{
    Worker *worker = argument;
    KIT_VK(vkResetCommandPool(kit.device, worker->pool, 0));
    kit_begin(worker->primary);
    for (int i = 0; i < 8 + worker->number; i++) {
        if (i < 8)
            pthread_barrier_wait(&together);
        kit_stir(worker->primary, worker->buffer.set);
    }
    KIT_VK(vkEndCommandBuffer(worker->primary));
    kit_begin_secondary(worker->secondary);
    kit_show_buffer(worker->secondary, 6 + worker->number, worker->buffer.set);
    pthread_barrier_wait(&together);
    kit_show_colour(worker->secondary, 12 + worker->number, worker->frame * WORKERS + worker->number);
    KIT_VK(vkEndCommandBuffer(worker->secondary));
    return NULL;
}

static void draw_frame(int frame)
{
    VkCommandBuffer secondaries[1 + WORKERS] = {early_secondary};
    for (int i = 0; i < WORKERS; i++) {
        workers[i].frame = frame;
        KIT_CHECK(pthread_create(&workers[i].thread, NULL, work, &workers[i]) == 0);
    }
    for (int i = 0; i < WORKERS; i++) {
        pthread_join(workers[i].thread, NULL);
        kit_submit(workers[i].primary, NULL, NULL, NULL);
        secondaries[1 + i] = workers[i].secondary;
    }
    kit_pattern(written.words, KIT_BYTES, 10 + frame);
    for (int twice = 0; twice < 2; twice++) {
        kit_submit(early_primary, NULL, NULL, NULL);
        KIT_VK(vkQueueWaitIdle(kit.queue));
    }

    kit_acquire(&kit.window);
    kit_submit(NULL, kit.window.acquired, NULL, NULL);
    VkCommandBuffer commands = kit_start();
    kit_begin_screen(commands, &kit.window, VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS);
    vkCmdExecuteCommands(commands, KIT_COUNT(secondaries), secondaries);
    vkCmdEndRenderPass(commands);
    kit_run(commands);
    kit_submit(NULL, NULL, kit.window.drawn, NULL);
    kit_present(&kit.window);
}

KIT_VULKAN_CASE(.setup = setup, .frame = draw_frame)
