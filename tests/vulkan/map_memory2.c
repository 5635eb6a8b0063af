/* Memory is mapped and unmapped by VK_KHR_map_memory2, which the headers may lack: for good before the frame, and
 * in part for a moment. It is skipped with a driver that lacks that.
 * An older validation layer could not unwrap the handles of these commands. */
// options: --all-extensions
// environment: VK_LAYER_DISABLES=VK_VALIDATION_FEATURE_DISABLE_UNIQUE_HANDLES_EXT
#include "tests/vulkan/kit/vulkan.h"

enum { MAP_INFO = 1000271000, UNMAP_INFO = 1000271001, PART = 256 };

typedef struct MapInfo {
    uint32_t sType;
    const void *pNext;
    VkFlags flags;
    VkDeviceMemory memory;
    VkDeviceSize offset, size;
} MapInfo;

static KitBuffer lasting, brief;

static void *map(KitBuffer buffer, VkDeviceSize offset, VkDeviceSize size)
{
    typedef VkResult (*Map)(VkDevice device, const MapInfo *info, void **data);
    void *data;
    MapInfo info = {.sType = MAP_INFO, .memory = buffer.memory, .offset = offset, .size = size};
    KIT_VK(((Map)kit_command("vkMapMemory2KHR"))(kit.device, &info, &data));
    return data;
}

static void unmap(KitBuffer buffer)
{
    typedef VkResult (*Unmap)(VkDevice device, const MapInfo *info);
    MapInfo info = {.sType = UNMAP_INFO, .memory = buffer.memory};
    KIT_VK(((Unmap)kit_command("vkUnmapMemory2KHR"))(kit.device, &info));
}

static void setup(void)
{
    lasting = kit_buffer(KIT_BYTES, 0, 1);
    brief = kit_buffer(KIT_BYTES, 0, 2);
    vkUnmapMemory(kit.device, lasting.memory);
    vkUnmapMemory(kit.device, brief.memory);
    lasting.words = map(lasting, 0, VK_WHOLE_SIZE);
}

/* The submission in between has the layer read the buffers before they change. */
static void draw(VkCommandBuffer commands, int frame)
{
    KitBuffer *buffers[] = {&lasting, &brief};
    for (size_t i = 0; i < KIT_COUNT(buffers); i++) {
        VkCommandBuffer first = kit_start();
        kit_stir(first, buffers[i]->set);
        kit_run(first);
        kit_show_buffer(commands, i, buffers[i]->set);
    }
    kit_pattern(lasting.words, PART, 10 + frame);
    kit_pattern(map(brief, frame % 4 * PART, PART), PART, 20 + frame);
    unmap(brief);
}

KIT_VULKAN_CASE(.extensions = KIT_LIST("VK_KHR_map_memory2"), .headless = true, .setup = setup, .draw = draw)
