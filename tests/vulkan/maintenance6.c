/* Sets and constants are bound and pushed by the commands of VK_KHR_maintenance6, one of them for two bind points, and
 * the project has the classic commands. What a shader writes through the sets is put back between loops. It is skipped
 * with headers or a driver that lack them. */
// reject: vkCmd(BindDescriptorSets|PushConstants|PushDescriptorSet|PushDescriptorSetWithTemplate)2
#include "tests/vulkan/kit/vulkan.h"

#ifdef VK_KHR_maintenance6

enum { CLASSIC, SECOND, SECOND_TEMPLATE, PUSH_FORMS };

static KitBuffer bound, pushed[PUSH_FORMS], copies[PUSH_FORMS];
static VkPipelineLayout push_layout;
static VkPipeline pushed_stir, colour;
static VkDescriptorUpdateTemplate template;

static void setup(void)
{
    bound = kit_buffer(KIT_BYTES, 0, 1);
    for (int i = 0; i < PUSH_FORMS; i++) {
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
    VkDescriptorUpdateTemplateEntry entry = {1, 0, 1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 0, 0};
    template = KIT_CREATE(DescriptorUpdateTemplate, .descriptorUpdateEntryCount = 1, .pDescriptorUpdateEntries = &entry,
                          .templateType = VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_PUSH_DESCRIPTORS_KHR,
                          .pipelineBindPoint = VK_PIPELINE_BIND_POINT_COMPUTE, .pipelineLayout = push_layout);
    colour = kit_pipeline("colour.frag", kit.layout);
}

static void stir_pushed(VkCommandBuffer commands, int form)
{
    VkDescriptorBufferInfo buffer = {pushed[form].buffer, 0, VK_WHOLE_SIZE};
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstBinding = 1,
                                  .descriptorCount = 1,
                                  .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                  .pBufferInfo = &buffer};
    VkPushDescriptorSetInfoKHR info = {.sType = VK_STRUCTURE_TYPE_PUSH_DESCRIPTOR_SET_INFO_KHR,
                                       .stageFlags = VK_SHADER_STAGE_COMPUTE_BIT,
                                       .layout = push_layout,
                                       .descriptorWriteCount = 1,
                                       .pDescriptorWrites = &write};
    VkPushDescriptorSetWithTemplateInfoKHR templated = {
        .sType = VK_STRUCTURE_TYPE_PUSH_DESCRIPTOR_SET_WITH_TEMPLATE_INFO_KHR,
        .descriptorUpdateTemplate = template,
        .layout = push_layout,
        .pData = &buffer};
    if (form == CLASSIC)
        KIT_LOAD(vkCmdPushDescriptorSetKHR)(commands, VK_PIPELINE_BIND_POINT_COMPUTE, push_layout, 0, 1, &write);
    else if (form == SECOND)
        KIT_LOAD(vkCmdPushDescriptorSet2KHR)(commands, &info);
    else
        KIT_LOAD(vkCmdPushDescriptorSetWithTemplate2KHR)(commands, &templated);
    vkCmdDispatch(commands, KIT_WORDS / 64, 1, 1);
}

static void prepare(VkCommandBuffer commands, int frame)
{
    (void)frame;
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pushed_stir);
    for (int form = 0; form < PUSH_FORMS; form++)
        stir_pushed(commands, form);
    kit_barrier(commands);
    /* They are shown from copies, so that only the pushes say that they are written. */
    for (int i = 0; i < PUSH_FORMS; i++)
        vkCmdCopyBuffer(commands, pushed[i].buffer, copies[i].buffer, 1, &(VkBufferCopy){.size = KIT_BYTES});
    kit_barrier(commands);

    VkBindDescriptorSetsInfoKHR info = {.sType = VK_STRUCTURE_TYPE_BIND_DESCRIPTOR_SETS_INFO_KHR,
                                        .stageFlags = VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_FRAGMENT_BIT,
                                        .layout = kit.layout,
                                        .descriptorSetCount = 1,
                                        .pDescriptorSets = &bound.set};
    kit_bind_stir(commands, copies[0].set);
    KIT_LOAD(vkCmdBindDescriptorSets2KHR)(commands, &info);
    vkCmdDispatch(commands, KIT_WORDS / 64, 1, 1);
    kit_barrier(commands);
}

static void draw(VkCommandBuffer commands, int frame)
{
    kit_show_buffer(commands, PUSH_FORMS, NULL);
    for (int i = 0; i < PUSH_FORMS; i++)
        kit_show_buffer(commands, i, copies[i].set);
    VkPushConstantsInfoKHR constants = {.sType = VK_STRUCTURE_TYPE_PUSH_CONSTANTS_INFO_KHR,
                                        .layout = kit.layout,
                                        .stageFlags = VK_SHADER_STAGE_ALL,
                                        .size = 4 * sizeof(float),
                                        .pValues = (float[]){1, 0.1f * (float)frame, 0.5f, 1}};
    KIT_LOAD(vkCmdPushConstants2KHR)(commands, &constants);
    kit_show(commands, PUSH_FORMS + 1, colour, NULL);
}

KIT_VULKAN_CASE(.extensions = KIT_LIST("VK_KHR_maintenance6", "VK_KHR_push_descriptor"), .headless = true,
                .setup = setup, .prepare = prepare, .draw = draw)

#else

int main(void)
{
    kit_skip("the headers lack VK_KHR_maintenance6");
}

#endif
