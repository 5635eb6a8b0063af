/* Writes of the host that no call orders. One thread fills the next block of a ring while another is in the submission
 * whose shader reads the ring. The program refills the source of a copy once a word that the device writes says that it
 * may. And it changes one word among those that a shader wrote, of which only that one is the host's. */
// environment: STRICT_HOLD_MS=1
// expect: vkDeviceWaitIdle
// expect: write_buffer\(\w*stirred, 8, 4,
// reject: write_buffer\(\w*stirred, ([^8]|8[0-9])
#include "tests/vulkan/kit/vulkan.h"

#include <pthread.h>
#include <sched.h>

enum { WORK = 1 << 20, FILLS = 16 };

static KitBuffer ring, marker, work, gathered[2], source, copies, stirred;
static VkDescriptorSet second_block;

static void setup(void)
{
    ring = kit_buffer_in(KIT_CACHED, 2 * KIT_BYTES, VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT, 1);
    KIT_CHECK(kit_address(ring.buffer, 0) != 0);
    second_block = kit_buffer_set(ring.buffer);
    kit_write_buffer(second_block, 1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                     (VkDescriptorBufferInfo){ring.buffer, KIT_BYTES, KIT_BYTES});
    marker = kit_buffer_in(KIT_CACHED, 4, VK_BUFFER_USAGE_TRANSFER_DST_BIT, 2);
    work = kit_buffer_in(KIT_VIDEO, WORK, 0, 3);
    for (int i = 0; i < 2; i++)
        gathered[i] = kit_buffer(KIT_BYTES, 0, 4);
    source = kit_buffer(KIT_BYTES / 2, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, 5);
    copies = kit_buffer(KIT_BYTES, VK_BUFFER_USAGE_TRANSFER_DST_BIT, 6);
    stirred = kit_buffer(KIT_BYTES, 0, 7);
    kit_name(VK_OBJECT_TYPE_BUFFER, stirred.buffer, "stirred");
}

static void keep_busy(VkCommandBuffer commands)
{
    for (uint32_t i = 0; i < FILLS; i++) {
        vkCmdFillBuffer(commands, work.buffer, 0, VK_WHOLE_SIZE, i);
        kit_barrier(commands);
    }
}

static void mark(VkCommandBuffer commands, uint32_t value)
{
    kit_barrier(commands);
    vkCmdFillBuffer(commands, marker.buffer, 0, 4, value);
    kit_barrier(commands);
}

static void await_mark(uint32_t value)
{
    while (__atomic_load_n(marker.words, __ATOMIC_ACQUIRE) != value)
        sched_yield();
}

static void *fill_second_block(void *frame)
{
    await_mark(10 * *(int *)frame);
    kit_pattern(ring.words + KIT_WORDS, KIT_BYTES, 10 + *(int *)frame);
    return NULL;
}

static void write_during_submission(int frame)
{
    VkCommandBuffer commands = kit_start();
    mark(commands, 10 * frame);
    keep_busy(commands);
    kit_gather(commands, ring.set, gathered[0].set, KIT_WORDS);
    pthread_t thread;
    KIT_CHECK(pthread_create(&thread, NULL, fill_second_block, &frame) == 0);
    kit_run(commands);
    KIT_CHECK(pthread_join(thread, NULL) == 0);

    commands = kit_start();
    kit_gather(commands, second_block, gathered[1].set, KIT_WORDS);
    kit_run(commands);
}

static void write_after_marks(int frame)
{
    for (int i = 0; i < 2; i++) {
        kit_pattern(source.words, KIT_BYTES / 2, 20 + 2 * frame + i);
        VkCommandBuffer commands = kit_start();
        keep_busy(commands);
        vkCmdCopyBuffer(commands, source.buffer, copies.buffer, 1,
                        &(VkBufferCopy){0, i * KIT_BYTES / 2, KIT_BYTES / 2});
        mark(commands, 10 * frame + 1 + i);
        KIT_VK(vkEndCommandBuffer(commands));
        kit_submit(commands, NULL, NULL, NULL);
        await_mark(10 * frame + 1 + i);
    }
}

static void draw(VkCommandBuffer commands, int frame)
{
    VkCommandBuffer stir = kit_start();
    kit_stir(stir, stirred.set);
    kit_run(stir);
    stirred.words[2] = ~stirred.words[2];
    write_during_submission(frame);
    write_after_marks(frame);

    kit_show_buffer(commands, 0, gathered[0].set);
    kit_show_buffer(commands, 1, gathered[1].set);
    kit_show_buffer(commands, 2, copies.set);
    kit_show_buffer(commands, 3, stirred.set);
}

KIT_VULKAN_CASE(.setup = setup, .draw = draw)
