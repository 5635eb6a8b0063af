/* Every way to fill a descriptor, before the frame and within it, and unused ones that refer to destroyed objects. */
#include "tests/vulkan/kit/vulkan.h"

#define COMBINED VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER
#define STORAGE VK_DESCRIPTOR_TYPE_STORAGE_BUFFER

/* A template's data has the program's own shape. */
typedef struct Slot {
    char before[24];
    VkDescriptorImageInfo image;
    char after[8];
} Slot;

enum { TEXTURES = 8, QUARTERS = 4 };

static KitImage textures[TEXTURES];
static KitBuffer words;
static VkPipelineLayout quarters_layout, push_layout, dead_layout;
static VkPipeline quarters, pushed_quarters, beside_dead;
static VkDescriptorUpdateTemplate set_template, push_template;
static VkDescriptorSet early_template, early_copy, late_template, late_copy, rewritten, with_dead;

static const Slot *slots_from(int first)
{
    static Slot slots[QUARTERS];
    memset(slots, 0xab, sizeof slots);
    for (int i = 0; i < QUARTERS; i++)
        slots[i].image = (VkDescriptorImageInfo){kit.sampler, textures[(first + i) % TEXTURES].view, KIT_READ};
    return slots;
}

/* Three from the second element on, so that it runs into the next binding; and then the first. */
static void copy_rotated(VkDescriptorSet from, VkDescriptorSet to)
{
    VkCopyDescriptorSet copies[] = {{VK_STRUCTURE_TYPE_COPY_DESCRIPTOR_SET, NULL, from, 0, 1, to, 0, 0, 3},
                                    {VK_STRUCTURE_TYPE_COPY_DESCRIPTOR_SET, NULL, from, 0, 0, to, 1, 1, 1}};
    vkUpdateDescriptorSets(kit.device, 0, NULL, KIT_COUNT(copies), copies);
}

/* lavapipe reads every descriptor that a stage of the pipeline may see, so the dead ones are for compute alone. */
static void leave_dead_descriptors(void)
{
    VkDescriptorSetLayoutBinding bindings[] = {{0, COMBINED, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL},
                                               {1, STORAGE, 1, VK_SHADER_STAGE_FRAGMENT_BIT, NULL},
                                               {2, STORAGE, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL}};
    VkDescriptorSetLayout layout = KIT_CREATE(DescriptorSetLayout, .bindingCount = 3, .pBindings = bindings);
    with_dead = kit_allocate_set(layout);
    dead_layout = kit_pipeline_layout(layout);
    beside_dead = kit_pipeline("words.frag", dead_layout);
    KitImage image = kit_texture(20);
    KitBuffer buffer = kit_buffer(KIT_BYTES, 0, 21);
    kit_write_image(with_dead, 0, 0, image.view, KIT_READ);
    kit_write_buffer(with_dead, 1, STORAGE, (VkDescriptorBufferInfo){words.buffer, 0, KIT_BYTES});
    kit_write_buffer(with_dead, 2, STORAGE, (VkDescriptorBufferInfo){buffer.buffer, 0, KIT_BYTES});
    kit_image_destroy(image);
    kit_buffer_destroy(buffer);
}

static void setup(void)
{
    for (int i = 0; i < TEXTURES; i++)
        textures[i] = kit_texture(i);
    words = kit_buffer(KIT_BYTES, 0, 9);
    VkDescriptorSetLayoutBinding bindings[] = {{0, COMBINED, 2, VK_SHADER_STAGE_FRAGMENT_BIT, NULL},
                                               {1, COMBINED, 2, VK_SHADER_STAGE_FRAGMENT_BIT, NULL}};
    VkDescriptorSetLayout layout = KIT_CREATE(DescriptorSetLayout, .bindingCount = 2, .pBindings = bindings);
    quarters_layout = kit_pipeline_layout(layout);
    quarters = kit_pipeline("quarters.frag", quarters_layout);
    push_layout = kit_pipeline_layout(KIT_CREATE(DescriptorSetLayout, .bindingCount = 2, .pBindings = bindings,
                                                 .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR));
    pushed_quarters = kit_pipeline("quarters.frag", push_layout);

    VkDescriptorUpdateTemplateEntry entries[] = {
        {1, 0, 2, COMBINED, offsetof(Slot, image), sizeof(Slot)},
        {0, 0, 2, COMBINED, 2 * sizeof(Slot) + offsetof(Slot, image), sizeof(Slot)}};
    set_template = KIT_CREATE(DescriptorUpdateTemplate, .descriptorUpdateEntryCount = 2,
                              .pDescriptorUpdateEntries = entries, .descriptorSetLayout = layout);
    push_template = KIT_CREATE(DescriptorUpdateTemplate, .descriptorUpdateEntryCount = 2,
                               .pDescriptorUpdateEntries = entries, .pipelineLayout = push_layout,
                               .templateType = VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_PUSH_DESCRIPTORS_KHR);

    VkDescriptorSet *sets[] = {&early_template, &early_copy, &late_template, &late_copy, &rewritten};
    for (size_t i = 0; i < KIT_COUNT(sets); i++) {
        *sets[i] = kit_allocate_set(layout);
        vkUpdateDescriptorSetWithTemplate(kit.device, *sets[i], set_template, slots_from(i));
    }
    copy_rotated(rewritten, early_copy);
    leave_dead_descriptors();
}

static void show(VkCommandBuffer commands, int tile, VkDescriptorSet set)
{
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, quarters_layout, 0, 1, &set, 0, NULL);
    kit_show(commands, tile, quarters, NULL);
}

static void push(VkCommandBuffer commands, int frame)
{
    VkDescriptorImageInfo images[QUARTERS];
    VkWriteDescriptorSet writes[2];
    for (int i = 0; i < QUARTERS; i++)
        images[i] = slots_from(frame + 2)[i].image;
    for (int i = 0; i < 2; i++)
        writes[i] = (VkWriteDescriptorSet){.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                           .dstBinding = i,
                                           .descriptorCount = 2,
                                           .descriptorType = COMBINED,
                                           .pImageInfo = images + 2 * i};
    KIT_LOAD(vkCmdPushDescriptorSetKHR)(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, push_layout, 0, 2, writes);
    kit_show(commands, 6, pushed_quarters, NULL);
    KIT_LOAD(vkCmdPushDescriptorSetWithTemplateKHR)(commands, push_template, push_layout, 0, slots_from(frame + 3));
    kit_show(commands, 7, pushed_quarters, NULL);
}

static void draw(VkCommandBuffer commands, int frame)
{
    /* The copy takes what the frame before left, so each loop has to put that back. */
    copy_rotated(rewritten, late_copy);
    vkUpdateDescriptorSetWithTemplate(kit.device, rewritten, set_template, slots_from(frame + 4));
    vkUpdateDescriptorSetWithTemplate(kit.device, late_template, set_template, slots_from(frame));
    show(commands, 0, early_template);
    show(commands, 1, early_copy);
    show(commands, 2, late_template);
    show(commands, 3, late_copy);
    push(commands, frame);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, dead_layout, 0, 1, &with_dead, 0, NULL);
    kit_show(commands, 12, beside_dead, NULL);
}

KIT_VULKAN_CASE(.extensions = KIT_LIST("VK_KHR_push_descriptor"), .setup = setup, .draw = draw)
