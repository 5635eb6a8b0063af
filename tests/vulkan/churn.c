/* Each frame reads what the frame before wrote and made, makes new objects, and destroys old ones and some of its own;
 * it empties a descriptor pool, and blits between two images in turn. */
// frames: 1 3
#include "tests/vulkan/kit/vulkan.h"

#define TRANSFER (VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT)

static KitBuffer particles, inherited, heir;
static KitImage pair[2], old_texture, new_texture;
static VkDescriptorPool pool;

static void setup(void)
{
    particles = kit_buffer(KIT_BYTES, 0, 1);
    heir = kit_buffer(KIT_BYTES, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, 2);
    new_texture = kit_texture(3);
    for (int i = 0; i < 2; i++)
        kit_upload(pair[i] = kit_image((VkImageCreateInfo){.usage = TRANSFER}), 4 + i);
    VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1},
                                    {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1}};
    pool = KIT_CREATE(DescriptorPool, .maxSets = 1, .poolSizeCount = 2, .pPoolSizes = sizes);
}

static void blit(VkCommandBuffer commands, KitImage from, KitImage to)
{
    VkImageSubresourceLayers colour = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    VkImageBlit region = {colour, {{0, 0, 0}, {KIT_TILE, KIT_TILE, 1}}, colour, {{1, 2, 0}, {13, 15, 1}}};
    kit_transition(commands, from, KIT_READ, VK_IMAGE_LAYOUT_GENERAL);
    kit_transition(commands, to, KIT_READ, VK_IMAGE_LAYOUT_GENERAL);
    vkCmdBlitImage(commands, from.image, VK_IMAGE_LAYOUT_GENERAL, to.image, VK_IMAGE_LAYOUT_GENERAL, 1, &region,
                   VK_FILTER_LINEAR);
    kit_transition(commands, from, VK_IMAGE_LAYOUT_GENERAL, KIT_READ);
    kit_transition(commands, to, VK_IMAGE_LAYOUT_GENERAL, KIT_READ);
}

static void prepare(VkCommandBuffer commands, int frame)
{
    kit_stir(commands, particles.set);
    blit(commands, pair[frame % 2], pair[1 - frame % 2]);
    blit(commands, pair[1 - frame % 2], pair[frame % 2]);

    inherited = heir;
    heir = kit_buffer(KIT_BYTES, VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT, 10 + frame);
    VkCommandBuffer now = kit_start();
    kit_stir(now, inherited.set);
    vkCmdCopyBuffer(now, inherited.buffer, heir.buffer, 1, &(VkBufferCopy){0, 64, KIT_BYTES - 64});
    kit_barrier(now);
    kit_run(now);
    kit_buffer_destroy(inherited);

    if (old_texture.image)
        kit_image_destroy(old_texture);
    old_texture = new_texture;
    new_texture = kit_texture(20 + frame);
}

static void draw(VkCommandBuffer commands, int frame)
{
    VkDescriptorSet set;
    VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL, pool, 1, &kit.set_layout};
    KIT_VK(vkResetDescriptorPool(kit.device, pool, 0));
    KIT_VK(vkAllocateDescriptorSets(kit.device, &info, &set));
    kit_write_image(set, 0, 0, pair[frame % 2].view, KIT_READ);

    kit_show_buffer(commands, 0, particles.set);
    kit_show_buffer(commands, 1, heir.set);
    kit_show_image(commands, 2, set, 0);
    kit_show_image(commands, 3, old_texture.set, 0);
    kit_show_image(commands, 4, new_texture.set, 0);
}

KIT_VULKAN_CASE(.setup = setup, .prepare = prepare, .draw = draw)
