/* As DXVK does: one buffer, which has an address, lies over a whole allocation, and an image lies in it too. The frame
 * reaches small ranges in each way that it can, and the project must hold nothing else. No shader follows a pointer. */
// expect: write_buffer\(\w*chunk, [0-9]+, 52,
// reject: map_address|relocated|bind_buffer_at
#include "tests/vulkan/kit/vulkan.h"

enum { SIZE = 4 << 20, IMAGE = 1 << 20, UNIFORMS = 2 << 20, UNIFORM_RANGE = 4096 };
enum { POINTS = 256, INDICES = 1024, RECORDS = 1280, COUNT = 1536, WORDS = 2048, TEXELS = 8192, COPIED = 16384 };

static VkBuffer chunk;
static uint8_t *mapped;
static KitImage image;
static KitBuffer copy;
static VkDescriptorSet words, uniforms;
static VkPipelineLayout uniform_layout;
static VkPipeline triangles, tinted;

static void make_chunk(void)
{
    VkMemoryAllocateFlagsInfo addressed = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                           .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkDeviceMemory memory = kit_allocate(SIZE, &addressed);
    chunk = KIT_CREATE(Buffer, .size = SIZE,
                       .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                                VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
                                VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
                                VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT);
    KIT_VK(vkBindBufferMemory(kit.device, chunk, memory, 0));
    kit_name(VK_OBJECT_TYPE_BUFFER, chunk, "chunk");
    KIT_VK(vkMapMemory(kit.device, memory, 0, VK_WHOLE_SIZE, 0, (void **)&mapped));
    for (size_t at = 0; at < SIZE; at += 4)
        memcpy(mapped + at, (char[]){'H', 'I', 'D', 'E'}, 4);
    KIT_CHECK(kit_address(chunk, 0) != 0);

    image = kit_image_unbound((VkImageCreateInfo){.usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    KIT_VK(vkBindImageMemory(kit.device, image.image, memory, IMAGE));
    kit_image_finish(&image);
}

/* Three triangles, at vertices 10, 20 and 30. */
static void store_geometry(void)
{
    for (int i = 1; i <= 3; i++) {
        float corners[] = {-1, -1, i * 0.3f, -1, -1, i * 0.3f};
        memcpy(mapped + POINTS + i * 10 * 2 * sizeof(float), corners, sizeof corners);
    }
    static const uint16_t NAMED[] = {17, 15, 16};
    memcpy(mapped + INDICES + 8 * sizeof *NAMED, NAMED, sizeof NAMED);
    memcpy(mapped + RECORDS, &(VkDrawIndexedIndirectCommand){3, 1, 8, 15, 0}, sizeof(VkDrawIndexedIndirectCommand));
    memcpy(mapped + COUNT, &(uint32_t){1}, sizeof(uint32_t));
    KitPipeline pipeline;
    kit_pipeline_init(&pipeline, "points.vert", "colour.frag");
    triangles = kit_pipeline_create(&pipeline);
}

static void setup(void)
{
    make_chunk();
    store_geometry();
    copy = kit_buffer(KIT_BYTES, VK_BUFFER_USAGE_TRANSFER_DST_BIT, 1);
    words = kit_buffer_set(chunk);
    kit_write_buffer(words, 1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, (VkDescriptorBufferInfo){chunk, WORDS, KIT_BYTES});

    /* The shader does not use the second binding. */
    VkDescriptorSetLayoutBinding bindings[] = {
        {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC, 1, VK_SHADER_STAGE_ALL, NULL},
        {2, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, 1, VK_SHADER_STAGE_ALL, NULL},
    };
    VkDescriptorSetLayout layout = KIT_CREATE(DescriptorSetLayout, .bindingCount = 2, .pBindings = bindings);
    uniforms = kit_allocate_set(layout);
    for (int i = 0; i < 2; i++)
        kit_write_buffer(uniforms, bindings[i].binding, bindings[i].descriptorType,
                         (VkDescriptorBufferInfo){chunk, UNIFORMS, UNIFORM_RANGE});
    uniform_layout = kit_pipeline_layout(layout);
    tinted = kit_pipeline("block.frag", uniform_layout);
}

static void prepare(VkCommandBuffer commands, int frame)
{
    kit_pattern(mapped + WORDS, KIT_BYTES, 10 + frame);
    kit_pattern(mapped + TEXELS, KIT_BYTES, 20 + frame);
    VkBufferImageCopy texels = {TEXELS, .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                .imageExtent = {KIT_TILE, KIT_TILE, 1}};
    kit_transition(commands, image, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
    vkCmdCopyBufferToImage(commands, chunk, image.image, VK_IMAGE_LAYOUT_GENERAL, 1, &texels);
    kit_transition(commands, image, VK_IMAGE_LAYOUT_GENERAL, KIT_READ);

    VkBufferCopy2 regions[2];
    for (int i = 0; i < 2; i++) {
        regions[i] = (VkBufferCopy2){VK_STRUCTURE_TYPE_BUFFER_COPY_2, NULL, COPIED + 512 * i, 256 * i, 256};
        kit_pattern(mapped + regions[i].srcOffset, 256, 30 + frame + i);
    }
    vkCmdCopyBuffer2(commands,
                     &(VkCopyBufferInfo2){VK_STRUCTURE_TYPE_COPY_BUFFER_INFO_2, NULL, chunk, copy.buffer, 2, regions});
    kit_barrier(commands);
}

static void draw(VkCommandBuffer commands, int frame)
{
    kit_show_buffer(commands, 0, words);
    kit_show_buffer(commands, 1, copy.set);
    kit_show_image(commands, 2, image.set, 0);

    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, triangles);
    vkCmdBindVertexBuffers(commands, 0, 1, &chunk, &(VkDeviceSize){POINTS});
    vkCmdBindIndexBuffer(commands, chunk, INDICES, VK_INDEX_TYPE_UINT16);
    kit_push(commands, 1, 0.5f, 0.25f, 1);
    kit_tile(commands, 3);
    vkCmdDraw(commands, 3, 1, 10, 0);
    kit_tile(commands, 4);
    vkCmdDrawIndexed(commands, 3, 1, 8, 5, 0);
    kit_tile(commands, 5);
    vkCmdDrawIndexedIndirectCount(commands, chunk, RECORDS, chunk, COUNT, 4, sizeof(VkDrawIndexedIndirectCommand));

    uint32_t offsets[] = {0, 256 * (1 + frame % 8)};
    float block[13] = {1, 0.5f, 0.125f * (frame % 8), 1, [10] = 0.75f, [12] = 0.125f};
    memcpy(mapped + UNIFORMS + offsets[1], block, sizeof block);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, uniform_layout, 0, 1, &uniforms, 2, offsets);
    kit_show(commands, 6, tinted, NULL);
}

KIT_VULKAN_CASE(.setup = setup, .prepare = prepare, .draw = draw)
