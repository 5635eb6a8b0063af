/* Each frame shows the depths that the frame before drew with sample locations of its own. They are defined only if
 * every transition names those, which the strict layer checks. */
// expect: upload_image\(
// expect: VK_STRUCTURE_TYPE_SAMPLE_LOCATIONS_INFO_EXT
#include "tests/vulkan/kit/vulkan.h"

#define DRAWN VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL
#define DEPTH VK_FORMAT_D32_SFLOAT

/* The first is drawn with dynamic locations and dynamic rendering, and the second with its pipeline's, in a pass. */
enum { DYNAMIC, FIXED, KINDS };

static KitImage images[KINDS];
static VkPipeline pipelines[KINDS], show;
static VkRenderPass pass;
static VkFramebuffer framebuffer;

/* They last until the next call. */
static const VkSampleLocationsInfoEXT *locations_of(int kind, int frame)
{
    static VkSampleLocationEXT places[4];
    static const VkSampleLocationsInfoEXT INFO = {
        VK_STRUCTURE_TYPE_SAMPLE_LOCATIONS_INFO_EXT, NULL, VK_SAMPLE_COUNT_4_BIT, {1, 1}, 4, places};
    for (int i = 0; i < 4; i++)
        places[i] = (VkSampleLocationEXT){(float)(4 * i + (kind == FIXED ? 1 : frame % 4)) / 16, (float)i / 4};
    return &INFO;
}

static void transition(VkCommandBuffer commands, int kind, int drawn_in, VkImageLayout from, VkImageLayout to)
{
    VkImageMemoryBarrier barrier = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    locations_of(kind, drawn_in),
                                    VK_ACCESS_MEMORY_WRITE_BIT,
                                    VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                    from,
                                    to,
                                    .image = images[kind].image,
                                    {VK_IMAGE_ASPECT_DEPTH_BIT, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL,
                         0, NULL, 1, &barrier);
}

static void cover(VkCommandBuffer commands, int kind, int frame)
{
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipelines[kind]);
    if (kind == DYNAMIC)
        KIT_LOAD(vkCmdSetSampleLocationsEXT)(commands, locations_of(kind, frame));
    kit_tile(commands, 0);
    vkCmdDraw(commands, 3, 1, 0, 0);
}

static void draw_depths(int frame)
{
    const VkRect2D area = {.extent = {KIT_TILE, KIT_TILE}};
    const VkClearValue far = {.depthStencil = {1, 0}};
    VkCommandBuffer commands = kit_start();
    for (int kind = 0; kind < KINDS; kind++)
        transition(commands, kind, frame, VK_IMAGE_LAYOUT_UNDEFINED, DRAWN);
    VkRenderingAttachmentInfo target = {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, .imageView = images[DYNAMIC].view,
                                        DRAWN, .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR, .clearValue = far};
    vkCmdBeginRendering(commands, &(VkRenderingInfo){VK_STRUCTURE_TYPE_RENDERING_INFO, .renderArea = area, 1,
                                                     .pDepthAttachment = &target});
    cover(commands, DYNAMIC, frame);
    vkCmdEndRendering(commands);
    VkRenderPassBeginInfo begin = {VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, NULL, pass, framebuffer, area, 1, &far};
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    cover(commands, FIXED, frame);
    vkCmdEndRenderPass(commands);
    kit_run(commands);
}

static VkPipeline make_pipeline(int kind)
{
    KitPipeline pipeline;
    kit_pipeline_init(&pipeline, "cover.vert", "colour.frag");
    VkPipelineSampleLocationsStateCreateInfoEXT state = {
        VK_STRUCTURE_TYPE_PIPELINE_SAMPLE_LOCATIONS_STATE_CREATE_INFO_EXT, NULL, VK_TRUE, *locations_of(FIXED, 0)};
    VkPipelineRenderingCreateInfo rendering = {VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                               .depthAttachmentFormat = DEPTH};
    pipeline.info.stageCount = 1;
    pipeline.info.renderPass = kind == FIXED ? pass : VK_NULL_HANDLE;
    pipeline.info.pNext = kind == FIXED ? NULL : &rendering;
    pipeline.blend.attachmentCount = 0;
    pipeline.depth.depthTestEnable = pipeline.depth.depthWriteEnable = VK_TRUE;
    pipeline.depth.depthCompareOp = VK_COMPARE_OP_ALWAYS;
    pipeline.multisample.rasterizationSamples = VK_SAMPLE_COUNT_4_BIT;
    pipeline.multisample.pNext = &state;
    if (kind == DYNAMIC)
        pipeline.dynamic_states[pipeline.dynamic.dynamicStateCount++] = VK_DYNAMIC_STATE_SAMPLE_LOCATIONS_EXT;
    return kit_pipeline_create(&pipeline);
}

static void setup(void)
{
    VkAttachmentDescription attachment = {.format = DEPTH,
                                          VK_SAMPLE_COUNT_4_BIT,
                                          VK_ATTACHMENT_LOAD_OP_CLEAR,
                                          .initialLayout = DRAWN,
                                          .finalLayout = DRAWN};
    VkSubpassDescription subpass = {.pDepthStencilAttachment = &(VkAttachmentReference){0, DRAWN}};
    pass = KIT_CREATE(RenderPass, .attachmentCount = 1, .pAttachments = &attachment, .subpassCount = 1,
                      .pSubpasses = &subpass);
    for (int kind = 0; kind < KINDS; kind++) {
        images[kind] = kit_image((VkImageCreateInfo){.flags = VK_IMAGE_CREATE_SAMPLE_LOCATIONS_COMPATIBLE_DEPTH_BIT_EXT,
                                                     .format = DEPTH,
                                                     .samples = VK_SAMPLE_COUNT_4_BIT,
                                                     .usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT});
        pipelines[kind] = make_pipeline(kind);
    }
    framebuffer = KIT_CREATE(Framebuffer, .renderPass = pass, .attachmentCount = 1, .pAttachments = &images[FIXED].view,
                             .width = KIT_TILE, .height = KIT_TILE, .layers = 1);
    show = kit_pipeline("samples.frag", kit.layout);
    draw_depths(0);
}

static void prepare(VkCommandBuffer commands, int frame)
{
    for (int kind = 0; kind < KINDS; kind++)
        transition(commands, kind, frame - 1, DRAWN, KIT_READ);
}

static void draw(VkCommandBuffer commands, int frame)
{
    (void)frame;
    for (int kind = 0; kind < KINDS; kind++)
        kit_show(commands, kind, show, images[kind].set);
}

static void run_frame(int frame)
{
    VkCommandBuffer commands = kit_start();
    kit_acquire(&kit.window);
    kit_record(commands, frame);
    KIT_VK(vkEndCommandBuffer(commands));
    kit_submit(commands, kit.window.acquired, kit.window.drawn, VK_NULL_HANDLE);
    draw_depths(frame);
    kit_present(&kit.window);
    KIT_VK(vkQueueWaitIdle(kit.queue));
}

KIT_VULKAN_CASE(.extensions = KIT_LIST("VK_EXT_sample_locations"), .setup = setup, .prepare = prepare, .draw = draw,
                .frame = run_frame)
