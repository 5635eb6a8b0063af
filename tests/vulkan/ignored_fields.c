/* Fields that the specification says are ignored hold garbage: pointers to an unreadable page, and wild handles. A
 * structure that is ignored as a whole is not in the project. */
// reject: VkPipelineRenderingCreateInfo
#include "tests/vulkan/kit/vulkan.h"

#include <stdlib.h>
#include <sys/mman.h>

static void *garbage;
static VkPipeline plain, discarding;
static VkDescriptorSetLayout fixed_layout;
static VkDescriptorSet early, late;
static VkPipelineLayout fixed_pipeline_layout, push_layout;
static VkPipeline fixed_image, pushed_words;
static KitImage textures[2], target;
static KitBuffer words;
static VkRenderPass target_pass;
static VkFramebuffer imageless;
static VkCommandBuffer primary, secondary;

static void make_pipelines(void)
{
    KitPipeline pipeline;
    kit_pipeline_init(&pipeline, "cover.vert", "words.frag");
    /* With a render pass. */
    pipeline.info.pNext = &(VkPipelineRenderingCreateInfo){.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                           .colorAttachmentCount = 1,
                                                           .pColorAttachmentFormats = &(VkFormat){VK_FORMAT_R8_UNORM}};
    pipeline.info.pTessellationState = garbage;          /* no such stages */
    pipeline.info.pDepthStencilState = garbage;          /* no such attachment */
    pipeline.info.basePipelineHandle = garbage;          /* not a derivative */
    pipeline.viewport.pViewports = garbage;              /* dynamic */
    pipeline.viewport.pScissors = garbage;               /* dynamic */
    pipeline.input.pVertexBindingDescriptions = garbage; /* none */
    plain = kit_pipeline_create(&pipeline);
    pipeline.info.layout = push_layout;
    pushed_words = kit_pipeline_create(&pipeline);

    pipeline.info.layout = kit.layout;
    pipeline.info.stageCount = 1;
    pipeline.raster.rasterizerDiscardEnable = true;
    pipeline.info.pViewportState = garbage;
    pipeline.info.pMultisampleState = garbage;
    pipeline.info.pColorBlendState = garbage;
    discarding = kit_pipeline_create(&pipeline);
}

static void make_layouts(void)
{
    VkDescriptorSetLayoutBinding bindings[] = {
        {0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_ALL, &kit.sampler},
        {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_ALL, garbage},
        {2, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 1, VK_SHADER_STAGE_ALL, garbage},
        {3, VK_DESCRIPTOR_TYPE_SAMPLER, 1, VK_SHADER_STAGE_ALL, NULL}};
    fixed_layout = KIT_CREATE(DescriptorSetLayout, .bindingCount = 4, .pBindings = bindings);
    fixed_pipeline_layout = kit_pipeline_layout(fixed_layout);
    fixed_image = kit_pipeline("image.frag", fixed_pipeline_layout);
    push_layout = kit_pipeline_layout(KIT_CREATE(DescriptorSetLayout, .bindingCount = 1, .pBindings = &bindings[1],
                                                 .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR));
}

static VkWriteDescriptorSet write_of(VkDescriptorSet set, uint32_t binding, VkDescriptorType type,
                                     const VkDescriptorImageInfo *image, const VkDescriptorBufferInfo *buffer)
{
    return (VkWriteDescriptorSet){
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, NULL, set, binding, 0, 1, type, image, buffer, garbage};
}

static void fill_set(VkDescriptorSet set, KitImage image)
{
    VkDescriptorImageInfo only_view = {garbage, image.view, KIT_READ}, only_sampler = {kit.sampler, garbage, 12345};
    VkDescriptorBufferInfo buffer = {words.buffer, 0, KIT_BYTES};
    VkWriteDescriptorSet writes[] = {write_of(set, 0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, &only_view, garbage),
                                     write_of(set, 1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, garbage, &buffer),
                                     write_of(set, 2, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, &only_view, garbage),
                                     write_of(set, 3, VK_DESCRIPTOR_TYPE_SAMPLER, &only_sampler, garbage)};
    vkUpdateDescriptorSets(kit.device, KIT_COUNT(writes), writes, 0, garbage);
}

static void make_target(void)
{
    target = kit_image((VkImageCreateInfo){.usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
                                           .queueFamilyIndexCount = 7, /* not concurrent */
                                           .pQueueFamilyIndices = garbage});
    VkAttachmentDescription colour = {.format = target.info.format,
                                      .samples = VK_SAMPLE_COUNT_1_BIT,
                                      .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                      .finalLayout = KIT_READ};
    target_pass = kit_render_pass(1, &colour, NULL);
    VkFramebufferAttachmentImageInfo image = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_ATTACHMENT_IMAGE_INFO,
                                              .usage = target.info.usage,
                                              .width = KIT_TILE,
                                              .height = KIT_TILE,
                                              .layerCount = 1,
                                              .viewFormatCount = 1,
                                              .pViewFormats = &colour.format};
    VkFramebufferAttachmentsCreateInfo images = {VK_STRUCTURE_TYPE_FRAMEBUFFER_ATTACHMENTS_CREATE_INFO, NULL, 1,
                                                 &image};
    imageless = KIT_CREATE(Framebuffer, .pNext = &images, .flags = VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT,
                           .renderPass = target_pass, .attachmentCount = 1, .pAttachments = garbage, .width = KIT_TILE,
                           .height = KIT_TILE, .layers = 1);
}

static void setup(void)
{
    garbage = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    KIT_CHECK(garbage != MAP_FAILED);
    /* The validation layer itself follows some of these pointers. */
    if (getenv("VK_INSTANCE_LAYERS"))
        garbage = NULL;
    textures[0] = kit_texture(1);
    textures[1] = kit_texture(2);
    words = kit_buffer(KIT_BYTES, 0, 3);
    words.buffer = KIT_CREATE(Buffer, .size = KIT_BYTES, .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
                              .queueFamilyIndexCount = 7, .pQueueFamilyIndices = garbage);
    KIT_VK(vkBindBufferMemory(kit.device, words.buffer, words.memory, 0));
    words.set = kit_buffer_set(words.buffer);
    make_layouts();
    make_pipelines();
    make_target();
    fill_set(early = kit_allocate_set(fixed_layout), textures[0]);
    late = kit_allocate_set(fixed_layout);
    primary = kit_allocate_commands(kit.pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    secondary = kit_allocate_commands(kit.pool, VK_COMMAND_BUFFER_LEVEL_SECONDARY);
}

static void clear_target(int frame)
{
    /* A secondary command buffer that continues no pass inherits none, and a primary inherits nothing. */
    VkCommandBufferInheritanceInfo inherited = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO, .renderPass = garbage, .framebuffer = garbage};
    VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, NULL, 0, &inherited};
    KIT_VK(vkBeginCommandBuffer(secondary, &begin));
    kit_stir(secondary, words.set);
    KIT_VK(vkEndCommandBuffer(secondary));
    begin.pInheritanceInfo = garbage;
    KIT_VK(vkBeginCommandBuffer(primary, &begin));
    vkCmdExecuteCommands(primary, 1, &secondary);

    VkRenderPassAttachmentBeginInfo views = {VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO, NULL, 1,
                                             &target.view};
    VkRenderPassBeginInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                  .pNext = &views,
                                  .renderPass = target_pass,
                                  .framebuffer = imageless,
                                  .renderArea.extent = {KIT_TILE, KIT_TILE},
                                  .clearValueCount = 1,
                                  .pClearValues = &(VkClearValue){.color = {{frame / 8.0f, 0.5f, 1, 1}}}};
    vkCmdBeginRenderPass(primary, &pass, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdEndRenderPass(primary);
    KIT_VK(vkEndCommandBuffer(primary));
    kit_submit(primary, NULL, NULL, NULL);
    KIT_VK(vkQueueWaitIdle(kit.queue));
}

static void draw(VkCommandBuffer commands, int frame)
{
    clear_target(frame);
    fill_set(late, textures[frame % 2]);
    kit_show(commands, 0, plain, words.set);
    kit_show(commands, 1, discarding, NULL);
    kit_show_image(commands, 2, target.set, 0);
    for (int i = 0; i < 2; i++) {
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, fixed_pipeline_layout, 0, 1,
                                i ? &late : &early, 0, garbage);
        kit_show(commands, 3 + i, fixed_image, NULL);
    }
    VkDescriptorBufferInfo half = {words.buffer, KIT_BYTES / 2, KIT_BYTES / 2};
    VkWriteDescriptorSet write = write_of(garbage, 1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, garbage, &half);
    KIT_LOAD(vkCmdPushDescriptorSetKHR)(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, push_layout, 0, 1, &write);
    kit_show(commands, 5, pushed_words, NULL);
}

KIT_VULKAN_CASE(.extensions = KIT_LIST("VK_KHR_push_descriptor"), .setup = setup, .draw = draw)
