/* A partly bound array of variable count, with a dead element, updated after it is bound; on a headless surface.
 * Mesa 22's lavapipe has neither, so there it is skipped. */
#include "tests/vulkan/kit/vulkan.h"

enum { MOST = 1000, COUNT = 40, LATE = 20 };

static KitImage textures[4];
static VkPipelineLayout layout;
static VkPipeline pipeline;
static VkDescriptorSet set;

static void setup(void)
{
    VkDescriptorBindingFlags flags = VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT |
                                     VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT |
                                     VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT;
    VkDescriptorSetLayoutBindingFlagsCreateInfo binding_flags = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO, NULL, 1, &flags};
    VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, MOST,
                                            VK_SHADER_STAGE_FRAGMENT_BIT, NULL};
    VkDescriptorSetLayout set_layout =
        KIT_CREATE(DescriptorSetLayout, .pNext = &binding_flags, .bindingCount = 1, .pBindings = &binding,
                   .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT);
    VkDescriptorPoolSize size = {binding.descriptorType, MOST};
    VkDescriptorPool pool = KIT_CREATE(DescriptorPool, .flags = VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT,
                                       .maxSets = 1, .poolSizeCount = 1, .pPoolSizes = &size);
    VkDescriptorSetVariableDescriptorCountAllocateInfo count = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_ALLOCATE_INFO, NULL, 1, &(uint32_t){COUNT}};
    VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, &count, pool, 1, &set_layout};
    KIT_VK(vkAllocateDescriptorSets(kit.device, &info, &set));
    layout = kit_pipeline_layout(set_layout);
    pipeline = kit_pipeline("indexed.frag", layout);

    for (size_t i = 0; i < KIT_COUNT(textures); i++)
        textures[i] = kit_texture(i);
    kit_write_image(set, 0, 3, textures[0].view, KIT_READ);
    kit_write_image(set, 0, COUNT - 1, textures[1].view, KIT_READ);
    KitImage dead = kit_texture(9);
    kit_write_image(set, 0, 4, dead.view, KIT_READ);
    kit_image_destroy(dead);
}

static void draw(VkCommandBuffer commands, int frame)
{
    const int shown[] = {3, COUNT - 1, LATE};
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1, &set, 0, NULL);
    for (size_t i = 0; i < KIT_COUNT(shown); i++) {
        kit_push(commands, shown[i], 0, 0, 0);
        kit_show(commands, i, pipeline, NULL);
    }
    kit_write_image(set, 0, LATE, textures[2 + frame % 2].view, KIT_READ);
}

KIT_VULKAN_CASE(.headless = true, .setup = setup, .draw = draw)
