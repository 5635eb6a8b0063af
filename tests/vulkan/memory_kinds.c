/* A buffer in each kind of memory keeps its kind, and the host's writes reach one that is not coherent. Two buffers
 * overlap, of which the second has a size that the device rounds up. An image is undefined until the last event. */
// driver: strict
// expect: bind_buffer_memory\(buf_video, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT\)
// expect: bind_buffer_at\(buf_ragged,
#include "tests/vulkan/kit/vulkan.h"

static const char *const NAMES[] = {[KIT_MAPPED_VIDEO] = "mapped_video",
                                    [KIT_VIDEO] = "video",
                                    [KIT_UNCACHED] = "uncached",
                                    [KIT_CACHED] = "cached",
                                    [KIT_NOT_COHERENT] = "not_coherent"};
static KitBuffer buffers[KIT_COUNT(NAMES)];
static VkBuffer overlapping[2];
static VkDescriptorSet overlap;
static KitImage late;

static void setup(void)
{
    for (KitMemory kind = 0; kind < KIT_COUNT(NAMES); kind++) {
        buffers[kind] = kit_buffer_in(kind, KIT_BYTES, 0, kind);
        kit_name(VK_OBJECT_TYPE_BUFFER, buffers[kind].buffer, NAMES[kind]);
    }
    VkDeviceMemory memory = kit_allocate_in(KIT_VIDEO, 65536, NULL);
    for (size_t i = 0; i < KIT_COUNT(overlapping); i++) {
        overlapping[i] = KIT_CREATE(Buffer, .size = KIT_BYTES + 4 * i,
                                    .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT);
        KIT_VK(vkBindBufferMemory(kit.device, overlapping[i], memory, 4096 + 256 * i));
    }
    kit_name(VK_OBJECT_TYPE_BUFFER, overlapping[1], "ragged");
    overlap = kit_buffer_set(overlapping[1]);
    late = kit_image((VkImageCreateInfo){.usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    kit_name(VK_OBJECT_TYPE_IMAGE, late.image, "late");
}

static void prepare(VkCommandBuffer commands, int frame)
{
    kit_pattern(buffers[KIT_NOT_COHERENT].words, KIT_BYTES / 2, 10 + frame);
    kit_flush(buffers[KIT_NOT_COHERENT].memory);
    kit_transition(commands, late, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
    vkCmdFillBuffer(commands, overlapping[1], 0, VK_WHOLE_SIZE, 0xff804020);
    kit_barrier(commands);
    vkCmdFillBuffer(commands, overlapping[0], 0, VK_WHOLE_SIZE, 0xff102030 * (unsigned)frame);
    vkCmdClearColorImage(commands, late.image, VK_IMAGE_LAYOUT_GENERAL, &(VkClearColorValue){{0, 1, 0, 1}}, 1,
                         &(VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1});
    kit_barrier(commands);
}

static void draw(VkCommandBuffer commands, int frame)
{
    (void)frame;
    for (int i = 0; i < (int)KIT_COUNT(buffers); i++)
        kit_show_buffer(commands, i, buffers[i].set);
    kit_show_buffer(commands, 6, overlap);
}

KIT_VULKAN_CASE(.setup = setup, .prepare = prepare, .draw = draw)
