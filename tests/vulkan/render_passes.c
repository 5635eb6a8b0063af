/* A multiview pass draws two layers of three, and leaves the other as it was. A pass of the second kind has two
 * subpasses, and reads the first one's transient attachment as an input. */
#include "tests/vulkan/kit/vulkan.h"

#define ATTACHED VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL

static KitImage layered, result;
static VkRenderPassBeginInfo views_pass, two_steps;
static VkPipeline views, layers, first_step, second_step;
static VkPipelineLayout input_layout;
static VkDescriptorSet input;

static VkRenderPassBeginInfo target(VkRenderPass pass, uint32_t count, const VkImageView *attachments)
{
    return (VkRenderPassBeginInfo){.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderPass = pass,
                                   .framebuffer = KIT_CREATE(Framebuffer, .renderPass = pass, .attachmentCount = count,
                                                             .pAttachments = attachments, .width = KIT_TILE,
                                                             .height = KIT_TILE, .layers = 1),
                                   .renderArea.extent = {KIT_TILE, KIT_TILE}};
}

static VkPipeline pipeline_for(const char *fragment, VkRenderPass pass, uint32_t subpass, VkPipelineLayout layout)
{
    KitPipeline pipeline;
    kit_pipeline_init(&pipeline, "cover.vert", fragment);
    pipeline.info.renderPass = pass;
    pipeline.info.subpass = subpass;
    pipeline.info.layout = layout;
    return kit_pipeline_create(&pipeline);
}

static void set_up_multiview(void)
{
    layered = kit_image((VkImageCreateInfo){
        .arrayLayers = 3, .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    kit_upload(layered, 1);
    VkRenderPassMultiviewCreateInfo multiview = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO, .subpassCount = 1, .pViewMasks = &(uint32_t){5}};
    VkAttachmentDescription colour = {.format = layered.info.format,
                                      .samples = VK_SAMPLE_COUNT_1_BIT,
                                      .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                      .initialLayout = KIT_READ,
                                      .finalLayout = KIT_READ};
    views_pass = target(kit_render_pass(1, &colour, &multiview), 1, &layered.view);
    static const VkClearValue CLEAR = {.color = {{0, 1, 1, 1}}};
    views_pass.clearValueCount = 1;
    views_pass.pClearValues = &CLEAR;
    views = pipeline_for("views.frag", views_pass.renderPass, 0, kit.layout);
    layers = kit_pipeline("layers.frag", kit.layout);
}

static VkRenderPass make_two_steps(void)
{
    VkAttachmentDescription2 attachments[2];
    VkAttachmentReference2 drawn[2];
    VkSubpassDescription2 subpasses[2];
    for (uint32_t i = 0; i < 2; i++) {
        attachments[i] = (VkAttachmentDescription2){.sType = VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_2,
                                                    .format = VK_FORMAT_R8G8B8A8_UNORM,
                                                    .samples = VK_SAMPLE_COUNT_1_BIT,
                                                    .loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                                    .finalLayout = KIT_READ};
        drawn[i] = (VkAttachmentReference2){VK_STRUCTURE_TYPE_ATTACHMENT_REFERENCE_2, NULL, i, ATTACHED, 0};
        subpasses[i] = (VkSubpassDescription2){.sType = VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_2,
                                               .colorAttachmentCount = 1,
                                               .pColorAttachments = &drawn[i]};
    }
    subpasses[1].inputAttachmentCount = 1;
    subpasses[1].pInputAttachments = &(VkAttachmentReference2){VK_STRUCTURE_TYPE_ATTACHMENT_REFERENCE_2, NULL, 0,
                                                               KIT_READ, VK_IMAGE_ASPECT_COLOR_BIT};
    VkSubpassDependency2 order = {.sType = VK_STRUCTURE_TYPE_SUBPASS_DEPENDENCY_2,
                                  .dstSubpass = 1,
                                  .srcStageMask = VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT,
                                  .dstStageMask = VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT,
                                  .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                  .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    VkRenderPassCreateInfo2 info = {
        VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO_2, NULL, 0, 2, attachments, 2, subpasses, 1, &order, 0, NULL};
    return kit_create((KitCreator)vkCreateRenderPass2, (KitDestroyer)vkDestroyRenderPass, &info);
}

/* Such an image may have no usage but as an attachment, so the hook can add none. */
static VkImageView make_transient(void)
{
    VkImageCreateInfo info = result.info;
    info.usage = VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
                 VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT;
    VkImage image = kit_create((KitCreator)vkCreateImage, (KitDestroyer)vkDestroyImage, &info);
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(kit.device, image, &needs);
    KIT_VK(vkBindImageMemory(kit.device, image, kit_allocate(needs.size, NULL), 0));
    return KIT_CREATE(ImageView, .image = image, .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = info.format,
                      .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1});
}

static void setup(void)
{
    set_up_multiview();
    result = kit_image((VkImageCreateInfo){.usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT});
    VkImageView attachments[] = {make_transient(), result.view};
    two_steps = target(make_two_steps(), 2, attachments);

    VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT, 1, VK_SHADER_STAGE_FRAGMENT_BIT,
                                            NULL};
    VkDescriptorSetLayout set_layout = KIT_CREATE(DescriptorSetLayout, .bindingCount = 1, .pBindings = &binding);
    input_layout = kit_pipeline_layout(set_layout);
    input = kit_allocate_set(set_layout);
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstSet = input,
                                  .descriptorCount = 1,
                                  .descriptorType = binding.descriptorType,
                                  .pImageInfo = &(VkDescriptorImageInfo){NULL, attachments[0], KIT_READ}};
    vkUpdateDescriptorSets(kit.device, 1, &write, 0, NULL);
    first_step = pipeline_for("colour.frag", two_steps.renderPass, 0, kit.layout);
    second_step = pipeline_for("input.frag", two_steps.renderPass, 1, input_layout);
}

static void prepare(VkCommandBuffer commands, int frame)
{
    vkCmdBeginRenderPass(commands, &views_pass, VK_SUBPASS_CONTENTS_INLINE);
    kit_push(commands, frame / 4.0f, 0.5f, 1, 1);
    kit_show(commands, 0, views, NULL);
    vkCmdEndRenderPass(commands);

    VkSubpassBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_SUBPASS_BEGIN_INFO};
    VkSubpassEndInfo end = {.sType = VK_STRUCTURE_TYPE_SUBPASS_END_INFO};
    vkCmdBeginRenderPass2(commands, &two_steps, &begin);
    kit_push(commands, 1, frame / 4.0f, 0.5f, 1);
    kit_show(commands, 0, first_step, NULL);
    vkCmdNextSubpass2(commands, &begin, &end);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, input_layout, 0, 1, &input, 0, NULL);
    kit_show(commands, 0, second_step, NULL);
    vkCmdEndRenderPass2(commands, &end);
    kit_barrier(commands);
}

static void draw(VkCommandBuffer commands, int frame)
{
    (void)frame;
    kit_show(commands, 0, layers, layered.set);
    kit_show_image(commands, 1, result.set, 0);
}

KIT_VULKAN_CASE(.setup = setup, .prepare = prepare, .draw = draw)
