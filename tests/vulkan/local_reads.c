/* Vulkan 1.4 by its core names. One rendering draws to its second attachment, reads that as an input through a pushed
 * descriptor, and writes the first. Indices come from part of a buffer, and from none. */
// expect: vkCmdSetRenderingAttachmentLocations\(
// expect: vkCmdPushDescriptorSet\(
// expect: VK_ATTACHMENT_UNUSED
// expect: #ifndef VK_VERSION_1_4
#include "tests/vulkan/kit/parts.h"

#ifdef VK_VERSION_1_4

#define LOCAL VK_IMAGE_LAYOUT_RENDERING_LOCAL_READ
#define UNUSED VK_ATTACHMENT_UNUSED

enum { LIT, SCENE, TARGETS };

static VkPhysicalDeviceRobustness2FeaturesEXT robustness = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT};
static VkPhysicalDeviceVulkan14Features features = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_4_FEATURES,
                                                    .pNext = &robustness};
static const VkRenderingAttachmentLocationInfo LOCATIONS[TARGETS] = {
    [LIT] = {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_LOCATION_INFO, NULL, TARGETS, (const uint32_t[]){0, UNUSED}},
    [SCENE] = {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_LOCATION_INFO, NULL, TARGETS, (const uint32_t[]){UNUSED, 0}},
};
static const VkRenderingInputAttachmentIndexInfo INPUTS = {.sType =
                                                               VK_STRUCTURE_TYPE_RENDERING_INPUT_ATTACHMENT_INDEX_INFO,
                                                           .colorAttachmentCount = TARGETS,
                                                           .pColorAttachmentInputIndices = (const uint32_t[]){1, 0}};
static KitImage targets[TARGETS], alpha;
static VkPipeline pipelines[TARGETS];
static VkPipelineLayout input_layout;
static KitBuffer indices;

static VkPipeline make_pipeline(int target, const char *fragment, VkPipelineLayout layout)
{
    VkRenderingInputAttachmentIndexInfo inputs = INPUTS;
    VkRenderingAttachmentLocationInfo locations = LOCATIONS[target];
    locations.pNext = &inputs;
    VkFormat formats[] = {targets[LIT].info.format, targets[SCENE].info.format};
    KitPipeline pipeline;
    kit_pipeline_init(&pipeline, "cover.vert", fragment);
    const KitShader *shader = kit_shaders;
    while (strcmp(shader->name, fragment) != 0)
        shader++;
    pipeline.stages[1].module = NULL;
    pipeline.stages[1].pNext =
        &(VkShaderModuleCreateInfo){VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0, shader->size, shader->code};
    pipeline.info.renderPass = NULL;
    pipeline.info.layout = layout;
    pipeline.info.pNext = &(VkPipelineRenderingCreateInfo){.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                           .pNext = &locations,
                                                           .colorAttachmentCount = TARGETS,
                                                           .pColorAttachmentFormats = formats};
    pipeline.blend.attachmentCount = TARGETS;
    pipeline.blend.pAttachments = (VkPipelineColorBlendAttachmentState[]){pipeline.attachment, pipeline.attachment};
    return kit_pipeline_create(&pipeline);
}

static void setup(void)
{
    const VkImageUsageFlags usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT;
    targets[LIT] = kit_image((VkImageCreateInfo){.usage = usage});
    targets[SCENE] = kit_image((VkImageCreateInfo){.format = VK_FORMAT_A1B5G5R5_UNORM_PACK16, .usage = usage});
    alpha = kit_image((VkImageCreateInfo){.format = VK_FORMAT_A8_UNORM, .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    kit_upload(alpha, 1);
    kit_name(VK_OBJECT_TYPE_IMAGE, targets[LIT].image, "lit");
    kit_name(VK_OBJECT_TYPE_IMAGE, targets[SCENE].image, "scene");
    kit_name(VK_OBJECT_TYPE_IMAGE, alpha.image, "alpha");
    VkDescriptorSetLayoutBinding input = {0, VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT, 1, VK_SHADER_STAGE_FRAGMENT_BIT,
                                          NULL};
    input_layout = kit_pipeline_layout(KIT_CREATE(DescriptorSetLayout,
                                                  .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT,
                                                  .bindingCount = 1, .pBindings = &input));
    pipelines[SCENE] = make_pipeline(SCENE, "colour.frag", kit.layout);
    pipelines[LIT] = make_pipeline(LIT, "input.frag", input_layout);
    indices = kit_buffer(16, VK_BUFFER_USAGE_INDEX_BUFFER_BIT, 2);
    memcpy(indices.words + 1, (uint8_t[]){0, 1, 2}, 3);
}

static void draw_halves(VkCommandBuffer commands, int target)
{
    vkCmdSetRenderingAttachmentLocations(commands, &LOCATIONS[target]);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipelines[target]);
    for (int half = 0; half < 2; half++) {
        vkCmdSetScissor(commands, 0, 1, &(VkRect2D){{0, half * KIT_TILE / 2}, {KIT_TILE, KIT_TILE / 2}});
        vkCmdDrawIndexed(commands, 3, 1, 0, 0, 0);
    }
}

static void prepare(VkCommandBuffer commands, int frame)
{
    VkRenderingAttachmentInfo attachments[TARGETS];
    for (int i = 0; i < TARGETS; i++) {
        kit_transition(commands, targets[i], VK_IMAGE_LAYOUT_UNDEFINED, LOCAL);
        attachments[i] = (VkRenderingAttachmentInfo){.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                                     .imageView = targets[i].view,
                                                     .imageLayout = LOCAL,
                                                     .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
    }
    vkCmdBeginRendering(commands, &(VkRenderingInfo){.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                                     .renderArea.extent = {KIT_TILE, KIT_TILE},
                                                     .layerCount = 1,
                                                     .colorAttachmentCount = TARGETS,
                                                     .pColorAttachments = attachments});
    vkCmdSetRenderingInputAttachmentIndices(commands, &INPUTS);
    vkCmdBindIndexBuffer2(commands, indices.buffer, 4, 3, VK_INDEX_TYPE_UINT8);
    kit_tile(commands, 0);
    kit_push(commands, 1, frame / 8.0f, 0, 1);
    draw_halves(commands, SCENE);

    VkMemoryBarrier written = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
                               VK_ACCESS_INPUT_ATTACHMENT_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT, VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT,
                         VK_DEPENDENCY_BY_REGION_BIT, 1, &written, 0, NULL, 0, NULL);
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .descriptorCount = 1,
                                  .descriptorType = VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT,
                                  .pImageInfo = &(VkDescriptorImageInfo){NULL, targets[SCENE].view, LOCAL}};
    vkCmdPushDescriptorSet2(commands,
                            &(VkPushDescriptorSetInfo){VK_STRUCTURE_TYPE_PUSH_DESCRIPTOR_SET_INFO, NULL,
                                                       VK_SHADER_STAGE_FRAGMENT_BIT, input_layout, 0, 1, &write});
    draw_halves(commands, LIT);
    vkCmdBindIndexBuffer2(commands, VK_NULL_HANDLE, 0, VK_WHOLE_SIZE, VK_INDEX_TYPE_UINT16);
    vkCmdDrawIndexed(commands, 3, 1, 0, 0, 0);
    vkCmdEndRendering(commands);
    for (int i = 0; i < TARGETS; i++)
        kit_transition(commands, targets[i], LOCAL, KIT_READ);
}

static void draw(VkCommandBuffer commands, int frame)
{
    (void)frame;
    kit_show_image(commands, 0, targets[LIT].set, 0);
    kit_show_image(commands, 1, targets[SCENE].set, 0);
    kit_show_image(commands, 2, alpha.set, 0);
}

KIT_VULKAN_CASE(.minor = 4, .extensions = KIT_LIST("VK_EXT_robustness2"), .features = &features, .setup = setup,
                .prepare = prepare, .draw = draw)

#else

int main(void)
{
    kit_skip("the headers lack Vulkan 1.4");
}

#endif
