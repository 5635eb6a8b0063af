/* A large heap is filled with null descriptors, gets a few others, and is copied whole to more. The frame takes
 * single descriptors from one of those. large_heap.sh checks that the layer's memory does not follow the heaps' size.
 */
// expect: repeat_descriptor\(\w+, 20000,
// An older lavapipe allows a pipeline layout few descriptors, even if no stage sees them.
// tolerated: VUID-VkPipelineLayoutCreateInfo-descriptorType-03031
#include "tests/vulkan/kit/vulkan.h"

#include <stdlib.h>
#include <unistd.h>

/* An older lavapipe counts descriptors in 16 bits. The last of a heap are never written. */
enum { HEAPS = 8, HEAP = 60000, NULLS = HEAP - 1000, WRITTEN = 20000, CLEARED = 40000 };

static const VkDescriptorType STORAGE = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;

static VkPhysicalDeviceRobustness2FeaturesEXT features = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT};
static KitBuffer words, targets[3];
static VkDescriptorSet heaps[HEAPS], single;
static VkPipelineLayout layout;

static long resident_kilobytes(void)
{
    char line[256] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    KIT_CHECK(file && fgets(line, sizeof line, file));
    fclose(file);
    return strtol(strchr(line, ' '), NULL, 10) * (sysconf(_SC_PAGESIZE) / 1024);
}

static void fill(uint32_t first, uint32_t count, VkBuffer buffer)
{
    static VkDescriptorBufferInfo all[4096];
    for (uint32_t i = 0; i < 4096; i++)
        all[i] = (VkDescriptorBufferInfo){buffer, 0, VK_WHOLE_SIZE};
    for (uint32_t done = 0; done < count; done += 4096) {
        uint32_t part = count - done < 4096 ? count - done : 4096;
        VkWriteDescriptorSet write = {
            VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, NULL, heaps[0], 1, first + done, part, STORAGE, .pBufferInfo = all};
        vkUpdateDescriptorSets(kit.device, 1, &write, 0, NULL);
    }
}

static void copy(VkDescriptorSet from, uint32_t element, VkDescriptorSet to, uint32_t count)
{
    VkCopyDescriptorSet info = {VK_STRUCTURE_TYPE_COPY_DESCRIPTOR_SET, NULL, from, 1, element, to, 1, 0, count};
    vkUpdateDescriptorSets(kit.device, 0, NULL, 1, &info);
}

static void setup(void)
{
    words = kit_buffer(KIT_BYTES, 0, 1);
    for (unsigned i = 0; i < 3; i++)
        targets[i] = kit_buffer(KIT_BYTES, 0, 2 + i);
    single = kit_buffer_set(words.buffer);
    VkDescriptorSetLayoutBinding binding = {1, STORAGE, HEAP, 0, NULL};
    VkDescriptorSetLayout heap = KIT_CREATE(DescriptorSetLayout, .bindingCount = 1, .pBindings = &binding);
    layout = KIT_CREATE(PipelineLayout, .setLayoutCount = 1, .pSetLayouts = &heap);
    VkDescriptorPool pool = KIT_CREATE(DescriptorPool, .maxSets = HEAPS, .poolSizeCount = 1,
                                       .pPoolSizes = &(VkDescriptorPoolSize){STORAGE, HEAPS * HEAP});

    long before = resident_kilobytes();
    VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL, pool, 1, &heap};
    for (int i = 0; i < HEAPS; i++)
        KIT_VK(vkAllocateDescriptorSets(kit.device, &info, &heaps[i]));
    fill(CLEARED, 1, words.buffer);
    fill(0, NULLS, VK_NULL_HANDLE);
    fill(WRITTEN, 1, words.buffer);
    for (int i = 1; i < HEAPS; i++)
        copy(heaps[0], 0, heaps[i], HEAP);

    if (getenv("TELL_GROWTH"))
        printf("%ld\n", resident_kilobytes() - before);
}

static void draw(VkCommandBuffer commands, int frame)
{
    (void)frame;
    static const uint32_t ELEMENTS[] = {WRITTEN + 1, WRITTEN, CLEARED};
    for (int i = 0; i < 3; i++) {
        copy(heaps[1], ELEMENTS[i], single, 1);
        VkCommandBuffer now = kit_start();
        vkCmdBindDescriptorSets(now, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1, &heaps[1], 0, NULL);
        kit_gather(now, single, targets[i].set, KIT_WORDS);
        kit_run(now);
        kit_show_buffer(commands, i, targets[i].set);
    }
}

KIT_VULKAN_CASE(.extensions = KIT_LIST("VK_EXT_robustness2"), .features = &features, .setup = setup, .draw = draw)
