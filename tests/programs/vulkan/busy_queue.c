/* One thread keeps the graphics queue busy with calls that change no picture: labels or, with the variant "sparse",
 * empty sparse bindings. The main thread submits to the transfer queue, and never touches the other. */
#include "tests/vulkan/kit/vulkan.h"

#include <pthread.h>
#include <stdatomic.h>

static KitBuffer words;
static pthread_t thread;
static atomic_bool stop;

static void *use_queue(void *unused)
{
    VkDebugUtilsLabelEXT label = {.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, .pLabelName = "busy"};
    PFN_vkQueueInsertDebugUtilsLabelEXT insert_label = KIT_LOAD(vkQueueInsertDebugUtilsLabelEXT);
    while (!stop) {
        if (kit_variant("sparse"))
            KIT_VK(vkQueueBindSparse(kit.queue, 0, NULL, NULL));
        else
            insert_label(kit.queue, &label);
    }
    return unused;
}

static void setup(void)
{
    words = kit_buffer(KIT_BYTES, VK_BUFFER_USAGE_TRANSFER_DST_BIT, 1);
    KIT_CHECK(pthread_create(&thread, NULL, use_queue, NULL) == 0);
}

static void fill(int frame)
{
    VkCommandBuffer commands = kit_start_on(KIT_TRANSFER);
    vkCmdFillBuffer(commands, words.buffer, 0, 4, frame);
    kit_barrier(commands);
    kit_run_on(KIT_TRANSFER, commands);
}

static void finish(void)
{
    stop = true;
    pthread_join(thread, NULL);
}

KIT_VULKAN_CASE(.setup = setup, .frame = fill, .finish = finish)
