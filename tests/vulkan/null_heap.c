/* A heap that is filled with null descriptors when it is made, and one that is filled with a dummy. The frame reads a
 * null descriptor and then overwrites it, so the reset must put just that one back. */
// expect: repeat_descriptor\(\w+, 20,
// expect: repeat_descriptor\(\w+, 100,
#include "tests/vulkan/kit/vulkan.h"

enum { NULLS = 20, DUMMIES = 100 };

static const VkDescriptorType STORAGE = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;

static VkPhysicalDeviceRobustness2FeaturesEXT features = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT};
static KitBuffer words, before, after;
static VkDescriptorSet heap;
static VkPipelineLayout layout;
static VkPipeline gather;

static void fill(uint32_t binding, uint32_t count, VkBuffer buffer)
{
    VkDescriptorBufferInfo all[DUMMIES];
    for (uint32_t i = 0; i < count; i++)
        all[i] = (VkDescriptorBufferInfo){buffer, 0, VK_WHOLE_SIZE};
    VkWriteDescriptorSet write = {
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, NULL, heap, binding, 0, count, STORAGE, .pBufferInfo = all};
    vkUpdateDescriptorSets(kit.device, 1, &write, 0, NULL);
}

static void setup(void)
{
    words = kit_buffer(KIT_BYTES, 0, 1);
    before = kit_buffer(KIT_BYTES, 0, 2);
    after = kit_buffer(KIT_BYTES, 0, 3);
    /* No stage sees the dummies, which keeps them within every driver's limits. */
    VkDescriptorSetLayoutBinding bindings[] = {{1, STORAGE, NULLS, VK_SHADER_STAGE_COMPUTE_BIT, NULL},
                                               {2, STORAGE, DUMMIES, 0, NULL}};
    VkDescriptorSetLayout sets[] = {KIT_CREATE(DescriptorSetLayout, .bindingCount = 2, .pBindings = bindings),
                                    kit.set_layout};
    layout = KIT_CREATE(PipelineLayout, .setLayoutCount = 2, .pSetLayouts = sets);
    gather = kit_compute_pipeline("gather.comp", layout);
    heap = kit_allocate_set(sets[0]);
    fill(1, NULLS, VK_NULL_HANDLE);
    fill(2, DUMMIES, words.buffer);
}

static void gather_into(KitBuffer target)
{
    VkCommandBuffer commands = kit_start();
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, gather);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 2,
                            (VkDescriptorSet[]){heap, target.set}, 0, NULL);
    vkCmdDispatch(commands, KIT_WORDS / 4, 1, 1);
    kit_barrier(commands);
    kit_run(commands);
}

static void draw(VkCommandBuffer commands, int frame)
{
    gather_into(before);
    if (frame == 3)
        fill(1, 1, words.buffer);
    gather_into(after);
    kit_show_buffer(commands, 0, before.set);
    kit_show_buffer(commands, 1, after.set);
}

KIT_VULKAN_CASE(.extensions = KIT_LIST("VK_EXT_robustness2"), .features = &features, .setup = setup, .draw = draw)
