/* Sets are bound and pushed by the commands of VK_KHR_maintenance6, and what a shader writes through them is put back
 * between loops. It is skipped with headers or a driver that lack them.
 * An older validation layer could not unwrap the handles of these commands. */
// environment: VK_LAYER_DISABLES=VK_VALIDATION_FEATURE_DISABLE_UNIQUE_HANDLES_EXT
#include "tests/vulkan/kit/vulkan.h"

#ifdef VK_KHR_maintenance6

static KitBuffer bound, pushed[2], copies[2];
static VkPipelineLayout push_layout;
static VkPipeline pushed_stir;

static void setup(void)
{
    bound = kit_buffer(KIT_BYTES, 0, 1);
    for (int i = 0; i < 2; i++) {
        pushed[i] = kit_buffer(KIT_BYTES, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, 2 + i);
        copies[i] = kit_buffer(KIT_BYTES, VK_BUFFER_USAGE_TRANSFER_DST_BIT, 4);
    }
    VkDescriptorSetLayoutBinding binding = {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    push_layout = kit_pipeline_layout(KIT_CREATE(DescriptorSetLayout, .bindingCount = 1, .pBindings = &binding,
                                                 .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR));
    VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                        .stage = kit_stage(VK_SHADER_STAGE_COMPUTE_BIT, "stir.comp"),
                                        .layout = push_layout};
    KIT_VK(vkCreateComputePipelines(kit.device, NULL, 1, &info, NULL, &pushed_stir));
    kit_keep((KitDestroyer)vkDestroyPipeline, pushed_stir);
}

static void stir_pushed(VkCommandBuffer commands, KitBuffer buffer, bool second_form)
{
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstBinding = 1,
                                  .descriptorCount = 1,
                                  .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                  .pBufferInfo = &(VkDescriptorBufferInfo){buffer.buffer, 0, VK_WHOLE_SIZE}};
    VkPushDescriptorSetInfoKHR info = {.sType = VK_STRUCTURE_TYPE_PUSH_DESCRIPTOR_SET_INFO_KHR,
                                       .stageFlags = VK_SHADER_STAGE_COMPUTE_BIT,
                                       .layout = push_layout,
                                       .descriptorWriteCount = 1,
                                       .pDescriptorWrites = &write};
    if (second_form)
        KIT_LOAD(vkCmdPushDescriptorSet2KHR)(commands, &info);
    else
        KIT_LOAD(vkCmdPushDescriptorSetKHR)(commands, VK_PIPELINE_BIND_POINT_COMPUTE, push_layout, 0, 1, &write);
    vkCmdDispatch(commands, KIT_WORDS / 64, 1, 1);
}

static void prepare(VkCommandBuffer commands, int frame)
{
    (void)frame;
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pushed_stir);
    for (int i = 0; i < 2; i++)
        stir_pushed(commands, pushed[i], i);
    kit_barrier(commands);
    /* They are shown from copies, so that only the pushes say that they are written. */
    for (int i = 0; i < 2; i++)
        vkCmdCopyBuffer(commands, pushed[i].buffer, copies[i].buffer, 1, &(VkBufferCopy){.size = KIT_BYTES});
    kit_barrier(commands);
}

static void draw(VkCommandBuffer commands, int frame)
{
    (void)frame;
    VkBindDescriptorSetsInfoKHR info = {.sType = VK_STRUCTURE_TYPE_BIND_DESCRIPTOR_SETS_INFO_KHR,
                                        .stageFlags = VK_SHADER_STAGE_FRAGMENT_BIT,
                                        .layout = kit.layout,
                                        .descriptorSetCount = 1,
                                        .pDescriptorSets = &bound.set};
    for (int i = 0; i < 2; i++)
        kit_show_buffer(commands, i, copies[i].set);
    KIT_LOAD(vkCmdBindDescriptorSets2KHR)(commands, &info);
    kit_show_buffer(commands, 2, NULL);
}

KIT_VULKAN_CASE(.extensions = KIT_LIST("VK_KHR_maintenance6", "VK_KHR_push_descriptor"), .headless = true,
                .setup = setup, .prepare = prepare, .draw = draw)

#else

int main(void)
{
    kit_skip("the headers lack VK_KHR_maintenance6");
}

#endif
