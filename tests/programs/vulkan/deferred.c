/* The frame that tests/kit/deferred.sh describes, on Vulkan. */
#include "tests/programs/deferred.h"
#include "tests/vulkan/kit/vulkan.h"

enum { ALBEDO, GLOW, FAR, ATTACHMENTS };

static const VkRect2D WHOLE = {{0, 0}, {KIT_WIDTH, KIT_HEIGHT}};
static KitImage attachments[ATTACHMENTS], lit, half, paint;
static KitBuffer corners;
static VkRenderPass clearing, loading, lighting;
static VkFramebuffer surfaces, lit_framebuffer;
static VkPipelineLayout layout;
static VkPipeline surface, light, show;

static KitImage image(const char *name, VkFormat format, VkImageUsageFlags usage, uint32_t shrink)
{
    KitImage made = kit_image(
        (VkImageCreateInfo){.format = format, .extent = {KIT_WIDTH / shrink, KIT_HEIGHT / shrink, 1}, .usage = usage});
    kit_name(VK_OBJECT_TYPE_IMAGE, made.image, name);
    return made;
}

/* Every attachment is KIT_READ between the passes. */
static VkRenderPass surface_pass(VkAttachmentLoadOp load)
{
    VkAttachmentDescription described[ATTACHMENTS];
    for (int i = 0; i < ATTACHMENTS; i++)
        described[i] = (VkAttachmentDescription){.format = attachments[i].info.format,
                                                 .samples = VK_SAMPLE_COUNT_1_BIT,
                                                 .loadOp = i == FAR ? VK_ATTACHMENT_LOAD_OP_LOAD : load,
                                                 .initialLayout = KIT_READ,
                                                 .finalLayout = KIT_READ};
    VkAttachmentReference used[] = {{ALBEDO, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL},
                                    {GLOW, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL},
                                    {FAR, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL}};
    VkSubpassDescription subpass = {
        .colorAttachmentCount = FAR, .pColorAttachments = used, .pDepthStencilAttachment = &used[FAR]};
    VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, graphics = VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT;
    VkAccessFlags write = VK_ACCESS_MEMORY_WRITE_BIT, any = write | VK_ACCESS_MEMORY_READ_BIT;
    VkSubpassDependency around[] = {{VK_SUBPASS_EXTERNAL, 0, all, graphics, write, any, 0},
                                    {0, VK_SUBPASS_EXTERNAL, graphics, all, write, any, 0}};
    return KIT_CREATE(RenderPass, .attachmentCount = ATTACHMENTS, .pAttachments = described, .subpassCount = 1,
                      .pSubpasses = &subpass, .dependencyCount = 2, .pDependencies = around);
}

static VkFramebuffer framebuffer(VkRenderPass pass, uint32_t count, const VkImageView *views)
{
    return KIT_CREATE(Framebuffer, .renderPass = pass, .attachmentCount = count, .pAttachments = views,
                      .width = KIT_WIDTH, .height = KIT_HEIGHT, .layers = 1);
}

static void make_targets(void)
{
    const VkImageUsageFlags drawn = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    attachments[ALBEDO] = image("albedo", VK_FORMAT_R8G8B8A8_UNORM, drawn, 1);
    attachments[GLOW] = image("glow", VK_FORMAT_R16G16B16A16_SFLOAT, drawn, 1);
    attachments[FAR] = image("far", VK_FORMAT_D32_SFLOAT_S8_UINT, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, 1);
    lit = image("lit", VK_FORMAT_R8G8B8A8_UNORM, drawn | VK_IMAGE_USAGE_TRANSFER_SRC_BIT, 1);
    half = image("half", VK_FORMAT_R8G8B8A8_UNORM, VK_IMAGE_USAGE_TRANSFER_DST_BIT, 2);
    VkImageView both_aspects = KIT_CREATE(ImageView, .image = attachments[FAR].image, .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                          .format = attachments[FAR].info.format,
                                          .subresourceRange = {kit_aspects(attachments[FAR].info.format), 0, 1, 0, 1});
    VkImageView views[] = {attachments[ALBEDO].view, attachments[GLOW].view, both_aspects};
    VkCommandBuffer commands = kit_start();
    for (int i = 0; i < ATTACHMENTS; i++)
        kit_transition(commands, attachments[i], VK_IMAGE_LAYOUT_UNDEFINED, KIT_READ);
    kit_run(commands);
    clearing = surface_pass(VK_ATTACHMENT_LOAD_OP_CLEAR);
    loading = surface_pass(VK_ATTACHMENT_LOAD_OP_LOAD);
    surfaces = framebuffer(clearing, ATTACHMENTS, views);
    lighting = kit_render_pass(1,
                               &(VkAttachmentDescription){.format = lit.info.format,
                                                          .samples = VK_SAMPLE_COUNT_1_BIT,
                                                          .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                                          .finalLayout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL},
                               NULL);
    lit_framebuffer = framebuffer(lighting, 1, &lit.view);
}

static void make_pipelines(void)
{
    layout =
        KIT_CREATE(PipelineLayout, .setLayoutCount = 1, .pSetLayouts = &kit.set_layout, .pushConstantRangeCount = 1,
                   .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_ALL, 0, 20 * sizeof(float)});
    KitPipeline pipeline;
    kit_pipeline_init(&pipeline, "surface.vert", "surface.frag");
    pipeline.info.layout = layout;
    pipeline.info.renderPass = clearing;
    pipeline.input.vertexBindingDescriptionCount = pipeline.input.vertexAttributeDescriptionCount = 1;
    pipeline.input.pVertexBindingDescriptions = &(VkVertexInputBindingDescription){.stride = sizeof **CORNERS};
    pipeline.input.pVertexAttributeDescriptions =
        &(VkVertexInputAttributeDescription){.format = VK_FORMAT_R32G32B32_SFLOAT};
    pipeline.depth.depthTestEnable = pipeline.depth.stencilTestEnable = true;
    pipeline.depth.front = pipeline.depth.back =
        (VkStencilOpState){.passOp = VK_STENCIL_OP_REPLACE, .compareOp = VK_COMPARE_OP_ALWAYS, .writeMask = 0xff};
    pipeline.dynamic_states[pipeline.dynamic.dynamicStateCount++] = VK_DYNAMIC_STATE_STENCIL_REFERENCE;
    pipeline.blend.attachmentCount = 2;
    pipeline.blend.pAttachments = (VkPipelineColorBlendAttachmentState[]){pipeline.attachment, pipeline.attachment};
    surface = kit_pipeline_create(&pipeline);

    kit_pipeline_init(&pipeline, "cover.vert", "image.frag");
    show = kit_pipeline_create(&pipeline);
    pipeline.info.renderPass = lighting;
    light = kit_pipeline_create(&pipeline);
}

static void setup(void)
{
    make_targets();
    make_pipelines();
    paint = kit_image((VkImageCreateInfo){.mipLevels = 2, .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    kit_upload(paint, 1);
    kit_name(VK_OBJECT_TYPE_IMAGE, paint.image, "paint");
    corners = kit_buffer(sizeof CORNERS, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, 0);
    memcpy(corners.words, CORNERS, sizeof CORNERS);
    kit_flush(corners.memory);
}

static void begin(VkCommandBuffer commands, VkRenderPass pass, VkFramebuffer target)
{
    VkClearValue clears[] = {{.color = {{0, 0, 0.25F, 1}}}, {.color = {{0, 0, 0.25F, 1}}}};
    VkRenderPassBeginInfo info = {VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, NULL, pass, target, WHOLE, 2, clears};
    vkCmdBeginRenderPass(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
}

static void draw_surface(VkCommandBuffer commands, uint32_t which)
{
    const float matrix[] = PROJECTION(-1);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, surface);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1, &paint.set, 0, NULL);
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_ALL, 0, sizeof matrix, matrix);
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_ALL, sizeof matrix, sizeof *TINTS, TINTS[which]);
    vkCmdSetStencilReference(commands, VK_STENCIL_FACE_FRONT_AND_BACK, 10 + which);
    vkCmdDraw(commands, 3, 1, 3 * which, 0);
}

static void draw_cover(VkCommandBuffer commands, VkPipeline pipeline, KitImage shown)
{
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, kit.layout, 0, 1, &shown.set, 0, NULL);
    kit_push(commands, 0, 0, 0, 0);
    vkCmdDraw(commands, 3, 1, 0, 0);
}

static void prepare(VkCommandBuffer commands, int frame)
{
    (void)frame;
    vkCmdSetViewport(commands, 0, 1, &(VkViewport){0, 0, KIT_WIDTH, KIT_HEIGHT, 0, 1});
    vkCmdSetScissor(commands, 0, 1, &WHOLE);
    vkCmdBindVertexBuffers(commands, 0, 1, &corners.buffer, &(VkDeviceSize){0});
    begin(commands, clearing, surfaces);
    VkClearAttachment far = {kit_aspects(attachments[FAR].info.format), 0, {.depthStencil = {1, 0}}};
    vkCmdClearAttachments(commands, 1, &far, 1, &(VkClearRect){WHOLE, 0, 1});
    for (uint32_t which = FLOOR; which <= WALL; which++)
        draw_surface(commands, which);
    vkCmdEndRenderPass(commands);
    begin(commands, lighting, lit_framebuffer);
    draw_cover(commands, light, attachments[GLOW]);
    vkCmdEndRenderPass(commands);
    begin(commands, loading, surfaces);
    draw_surface(commands, SIGN);
    vkCmdEndRenderPass(commands);

    const VkImageSubresourceLayers colour = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    VkImageBlit flip = {
        colour, {{0, KIT_HEIGHT, 0}, {KIT_WIDTH, 0, 1}}, colour, {{0, 0, 0}, {KIT_WIDTH / 2, KIT_HEIGHT / 2, 1}}};
    kit_transition(commands, half, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vkCmdBlitImage(commands, lit.image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, half.image,
                   VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &flip, VK_FILTER_NEAREST);
    kit_transition(commands, half, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, KIT_READ);
}

static void draw(VkCommandBuffer commands, int frame)
{
    (void)frame;
    draw_cover(commands, show, half);
}

KIT_VULKAN_CASE(.setup = setup, .prepare = prepare, .draw = draw)
