/* Immutable samplers, storage images, texel buffers, dynamic offsets, inline blocks and specialization constants. */
// reject: 83, 83, 83, 83|1397969747
#include "tests/vulkan/kit/vulkan.h"

enum { STRIDE = 256, INLINE_SIZE = 16 };

static KitBuffer uniforms, texels;
static VkPipelineLayout layout;
static VkPipeline pipeline;
static VkDescriptorSet set;

static void write_inline(uint32_t offset, uint32_t size, unsigned seed)
{
    uint8_t bytes[INLINE_SIZE];
    kit_pattern(bytes, size, seed);
    VkWriteDescriptorSetInlineUniformBlock block = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK, NULL,
                                                    size, bytes};
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .pNext = &block,
                                  .dstSet = set,
                                  .dstBinding = 5,
                                  .dstArrayElement = offset,
                                  .descriptorCount = size,
                                  .descriptorType = VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK};
    vkUpdateDescriptorSets(kit.device, 1, &write, 0, NULL);
}

static void write_one(uint32_t binding, VkDescriptorType type, VkDescriptorImageInfo image, VkBufferView view)
{
    VkWriteDescriptorSet write = {
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, NULL, set, binding, 0, 1, type, &image, NULL, &view};
    vkUpdateDescriptorSets(kit.device, 1, &write, 0, NULL);
}

static void make_set(void)
{
    VkSampler linear = KIT_CREATE(Sampler, .magFilter = VK_FILTER_LINEAR, .minFilter = VK_FILTER_LINEAR);
    VkDescriptorSetLayoutBinding bindings[] = {
        {0, VK_DESCRIPTOR_TYPE_SAMPLER, 1, VK_SHADER_STAGE_FRAGMENT_BIT, &linear},
        {1, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 1, VK_SHADER_STAGE_FRAGMENT_BIT, NULL},
        {2, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1, VK_SHADER_STAGE_FRAGMENT_BIT, NULL},
        {3, VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, 1, VK_SHADER_STAGE_FRAGMENT_BIT, NULL},
        {4, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, 1, VK_SHADER_STAGE_FRAGMENT_BIT, NULL},
        {5, VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK, INLINE_SIZE, VK_SHADER_STAGE_FRAGMENT_BIT, NULL}};
    VkDescriptorPoolSize sizes[KIT_COUNT(bindings)];
    for (size_t i = 0; i < KIT_COUNT(bindings); i++)
        sizes[i] = (VkDescriptorPoolSize){bindings[i].descriptorType, bindings[i].descriptorCount};
    VkDescriptorPoolInlineUniformBlockCreateInfo blocks = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_INLINE_UNIFORM_BLOCK_CREATE_INFO, NULL, 1};
    VkDescriptorPool pool = KIT_CREATE(DescriptorPool, .pNext = &blocks, .maxSets = 1,
                                       .poolSizeCount = KIT_COUNT(sizes), .pPoolSizes = sizes);
    VkDescriptorSetLayout set_layout =
        KIT_CREATE(DescriptorSetLayout, .bindingCount = KIT_COUNT(bindings), .pBindings = bindings);
    VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL, pool, 1, &set_layout};
    KIT_VK(vkAllocateDescriptorSets(kit.device, &info, &set));
    layout = kit_pipeline_layout(set_layout);
}

static void setup(void)
{
    make_set();
    KitImage stored =
        kit_image((VkImageCreateInfo){.usage = VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    kit_upload(stored, 1);
    VkCommandBuffer commands = kit_start();
    kit_transition(commands, stored, KIT_READ, VK_IMAGE_LAYOUT_GENERAL);
    kit_run(commands);
    texels = kit_buffer(KIT_BYTES, VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT, 2);
    uniforms = kit_buffer(8 * STRIDE, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, 3);
    VkBufferView view = KIT_CREATE(BufferView, .buffer = texels.buffer, .format = VK_FORMAT_R8G8B8A8_UNORM,
                                   .offset = STRIDE, .range = VK_WHOLE_SIZE);

    write_one(1, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, (VkDescriptorImageInfo){NULL, kit_texture(4).view, KIT_READ}, NULL);
    write_one(2, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, (VkDescriptorImageInfo){NULL, stored.view, VK_IMAGE_LAYOUT_GENERAL},
              NULL);
    write_one(3, VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, (VkDescriptorImageInfo){0}, view);
    kit_write_buffer(set, 4, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC,
                     (VkDescriptorBufferInfo){uniforms.buffer, 0, 16});
    write_inline(0, INLINE_SIZE, 5);
    write_inline(4, 4, 6);

    KitPipeline kinds;
    kit_pipeline_init(&kinds, "cover.vert", "kinds.frag");
    kinds.info.layout = layout;
    kinds.stages[1].pSpecializationInfo =
        &(VkSpecializationInfo){1, &(VkSpecializationMapEntry){7, 4, 4}, 8, (uint32_t[]){0x53535353, 0x2080f0}};
    pipeline = kit_pipeline_create(&kinds);
}

static void draw(VkCommandBuffer commands, int frame)
{
    kit_pattern(texels.words + STRIDE / 4, 32, 10 + frame);
    write_inline(8, 4, 20 + frame);
    for (int tile = 0; tile < 2; tile++) {
        uint32_t offset = (frame + tile) % 8 * STRIDE;
        kit_pattern(uniforms.words + offset / 4, 4, 30 + 2 * frame + tile);
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1, &set, 1, &offset);
        kit_show(commands, tile, pipeline, NULL);
    }
}

KIT_VULKAN_CASE(.setup = setup, .draw = draw)
