/* For tests/cli/info-event.sh: 1 fills part of a buffer, 2 blits, 3 is the draw of draw_data.h. */
#include "tests/programs/draw_data.h"
#include "tests/vulkan/kit/vulkan.h"

static KitBuffer vertices, shifts, indices, arguments, scene, parts, table;
static KitImage picture, idle;
static VkDescriptorSet set;
static VkPipelineLayout layout;
static VkPipeline pipeline;

static KitBuffer named_buffer(const char *name, VkBufferUsageFlags usage, size_t offset, size_t size, const void *data)
{
    KitBuffer buffer = kit_buffer(KIT_BYTES, usage, 1);
    memcpy((char *)buffer.words + offset, data, size);
    kit_flush(buffer.memory);
    kit_name(VK_OBJECT_TYPE_BUFFER, buffer.buffer, name);
    return buffer;
}

static void make_set(void)
{
    const VkDescriptorSetLayoutBinding bindings[] = {
        {0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, 1, VK_SHADER_STAGE_ALL, NULL},
        {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_ALL, NULL},
        {2, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_ALL, NULL},
        {3, VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, 1, VK_SHADER_STAGE_ALL, NULL},
        {4, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_ALL, NULL},
    };
    VkDescriptorSetLayout set_layout = KIT_CREATE(DescriptorSetLayout, .bindingCount = 5, .pBindings = bindings);
    layout = kit_pipeline_layout(set_layout);
    set = kit_allocate_set(set_layout);
    kit_write_buffer(set, 0, bindings[0].descriptorType, (VkDescriptorBufferInfo){scene.buffer, 0, sizeof SCENE});
    kit_write_buffer(set, 1, bindings[1].descriptorType, (VkDescriptorBufferInfo){parts.buffer, 0, sizeof PARTS});
    kit_write_image(set, 2, 0, picture.view, KIT_READ);
    kit_write_image(set, 4, 0, idle.view, KIT_READ);
    VkBufferView view =
        KIT_CREATE(BufferView, .buffer = table.buffer, .format = VK_FORMAT_R32_SFLOAT, .range = VK_WHOLE_SIZE);
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstSet = set,
                                  .dstBinding = 3,
                                  .descriptorCount = 1,
                                  .descriptorType = bindings[3].descriptorType,
                                  .pTexelBufferView = &view};
    vkUpdateDescriptorSets(kit.device, 1, &write, 0, NULL);
}

static void make_pipeline(void)
{
    KitPipeline made;
    kit_pipeline_init(&made, "draw_data.vert", "draw_data.frag");
    made.info.layout = layout;
    made.stages[1].pSpecializationInfo =
        &(VkSpecializationInfo){1, &(VkSpecializationMapEntry){3, 0, 4}, 4, &(int32_t){2}};
    made.input.vertexBindingDescriptionCount = 2;
    made.input.pVertexBindingDescriptions = (VkVertexInputBindingDescription[]){
        {0, sizeof *VERTICES, VK_VERTEX_INPUT_RATE_VERTEX}, {1, sizeof *SHIFTS, VK_VERTEX_INPUT_RATE_INSTANCE}};
    made.input.vertexAttributeDescriptionCount = 4;
    made.input.pVertexAttributeDescriptions =
        (VkVertexInputAttributeDescription[]){{0, 0, VK_FORMAT_R32G32B32_SFLOAT, 0},
                                              {1, 0, VK_FORMAT_R8G8B8A8_UNORM, 12},
                                              {2, 0, VK_FORMAT_R16G16_SINT, 16},
                                              {3, 1, VK_FORMAT_R32G32_SFLOAT, 0}};
    made.assembly.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP;
    made.assembly.primitiveRestartEnable = VK_TRUE;
    made.raster.cullMode = VK_CULL_MODE_BACK_BIT;
    made.dynamic_states[made.dynamic.dynamicStateCount++] = VK_DYNAMIC_STATE_CULL_MODE;
    made.attachment.blendEnable = VK_TRUE;
    made.attachment.srcColorBlendFactor = VK_BLEND_FACTOR_SRC_ALPHA_SATURATE;
    pipeline = kit_pipeline_create(&made);
}

static void setup(void)
{
    vertices = named_buffer("vertices", VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, 0, sizeof VERTICES, VERTICES);
    shifts = named_buffer("shifts", VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, 0, sizeof SHIFTS, SHIFTS);
    indices = named_buffer("indices", VK_BUFFER_USAGE_INDEX_BUFFER_BIT, 0, sizeof INDICES, INDICES);
    arguments = named_buffer("arguments", VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT, 0, sizeof ARGUMENTS, ARGUMENTS);
    scene = named_buffer("scene", VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, BLOCK_OFFSET, sizeof SCENE, &SCENE);
    parts = named_buffer("parts", VK_BUFFER_USAGE_TRANSFER_DST_BIT, 0, sizeof PARTS, PARTS);
    table = named_buffer("table", VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT, 0, sizeof SHIFTS, SHIFTS);
    VkImageCreateInfo info = {.mipLevels = 3,
                              .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    kit_upload(picture = kit_image(info), 1);
    kit_upload(idle = kit_image(info), 2);
    kit_name(VK_OBJECT_TYPE_IMAGE, picture.image, "picture");
    kit_name(VK_OBJECT_TYPE_IMAGE, idle.image, "idle");
    make_set();
    make_pipeline();
}

static void prepare(VkCommandBuffer commands, int frame)
{
    vkCmdFillBuffer(commands, parts.buffer, FILLED_OFFSET, sizeof PARTS - FILLED_OFFSET, FILLED + (uint32_t)frame - 3);
    kit_transition(commands, idle, KIT_READ, VK_IMAGE_LAYOUT_GENERAL);
    VkImageBlit blit = {{VK_IMAGE_ASPECT_COLOR_BIT, 1, 0, 1},
                        {{0, 0, 0}, {8, 8, 1}},
                        {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                        {{0, 0, 0}, {8, 8, 1}}};
    vkCmdBlitImage(commands, idle.image, VK_IMAGE_LAYOUT_GENERAL, idle.image, VK_IMAGE_LAYOUT_GENERAL, 1, &blit,
                   VK_FILTER_NEAREST);
    kit_transition(commands, idle, VK_IMAGE_LAYOUT_GENERAL, KIT_READ);
    kit_barrier(commands);
}

static void draw(VkCommandBuffer commands, int frame)
{
    (void)frame;
    kit_tile(commands, 1);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdSetCullMode(commands, VK_CULL_MODE_FRONT_BIT);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1, &set, 1,
                            &(uint32_t){BLOCK_OFFSET});
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_ALL, 0, 16, (float[]){1, 2, 9, 9});
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_ALL, 8, 8, (float[]){3, 4});
    /* The second binding is bound twice. */
    vkCmdBindVertexBuffers(commands, 0, 2, (VkBuffer[]){vertices.buffer, vertices.buffer}, (VkDeviceSize[]){0, 0});
    vkCmdBindVertexBuffers(commands, 1, 1, &shifts.buffer, &(VkDeviceSize){0});
    vkCmdBindIndexBuffer(commands, indices.buffer, 0, VK_INDEX_TYPE_UINT16);
    vkCmdDrawIndexedIndirect(commands, arguments.buffer, 0, 1, sizeof ARGUMENTS);
}

KIT_VULKAN_CASE(.setup = setup, .prepare = prepare, .draw = draw)
