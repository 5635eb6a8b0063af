/* Addresses are as low as NVIDIA's, so that the floats 1.0 and 0.0 together are the address of the first buffer. They
 * lie beside true pointers, and after a table of them whose length no type gives. Pointers also come through a copy,
 * lead to a buffer that the frame makes, and are stored through. */
// driver: strict
// environment: STRICT_ADDRESSES=0x3f800000
// expect: relocated\(
#include "tests/vulkan/kit/vulkan.h"

enum { ADDRESSED = VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT, COLOURS = 64, STORED = 256 };

typedef struct Entry {
    VkDeviceAddress address;
    float scale[2];
} Entry;

static const float VALUES[2][4] = {{1, 0, 0.5f, 1}, {0.5f, 1, 1, 0}};

static KitBuffer arena, fresh, roots[3], staging, stored;
static VkPipeline pipeline, store;

/* A table of two entries at the start, and their colours further on. */
static void fill_table(KitBuffer buffer)
{
    memset(buffer.words, 0, KIT_BYTES);
    Entry entries[] = {{kit_address(buffer.buffer, COLOURS), {1, 0}}, {kit_address(buffer.buffer, COLOURS), {0.5f, 0}}};
    memcpy(buffer.words, entries, sizeof entries);
    memcpy((uint8_t *)buffer.words + COLOURS, VALUES, sizeof VALUES);
}

static void point(KitBuffer root, KitBuffer table)
{
    memcpy(root.words, &(Entry){kit_address(table.buffer, 0), {1, 0}}, sizeof(Entry));
}

static void setup(void)
{
    arena = kit_buffer(KIT_BYTES, ADDRESSED, 0);
    fill_table(arena);
    roots[0] = kit_buffer(sizeof(Entry), 0, 0);
    roots[1] = kit_buffer_in(KIT_VIDEO, sizeof(Entry), 0, 0);
    roots[2] = kit_buffer(sizeof(Entry), 0, 0);
    staging = kit_buffer_in(KIT_UNCACHED, sizeof(Entry), VK_BUFFER_USAGE_TRANSFER_SRC_BIT, 0);
    point(roots[0], arena);
    point(staging, arena);
    stored = kit_buffer(KIT_BYTES, ADDRESSED, 1);
    pipeline = kit_pipeline("table.frag", kit.layout);
    store = kit_compute_pipeline("store.comp", kit.layout);
}

static void prepare(VkCommandBuffer commands, int frame)
{
    VkCommandBuffer earlier = kit_start();
    vkCmdCopyBuffer(earlier, staging.buffer, roots[1].buffer, 1, &(VkBufferCopy){.size = sizeof(Entry)});
    kit_barrier(earlier);
    VkDeviceAddress block = kit_address(stored.buffer, STORED);
    vkCmdBindPipeline(earlier, VK_PIPELINE_BIND_POINT_COMPUTE, store);
    vkCmdPushConstants(earlier, kit.layout, VK_SHADER_STAGE_ALL, 0, sizeof block, &block);
    vkCmdDispatch(earlier, 1, 1, 1);
    kit_barrier(earlier);
    kit_run(earlier);

    if (frame > 1)
        kit_buffer_destroy(fresh);
    fresh = kit_buffer(KIT_BYTES, ADDRESSED, 0);
    fill_table(fresh);
    point(roots[2], fresh);
    kit_barrier(commands);
}

static void draw(VkCommandBuffer commands, int frame)
{
    (void)frame;
    for (size_t i = 0; i < KIT_COUNT(roots); i++)
        kit_show(commands, i, pipeline, roots[i].set);
    kit_show_buffer(commands, 3, stored.set);
}

KIT_VULKAN_CASE(.setup = setup, .prepare = prepare, .draw = draw)
