/* Draws over the top left quarter of two multisampled attachments, with every outcome that a fragment can have. It does
 * so in a render pass with whole pipelines, in a rendering with libraries, and with shader objects where the headers
 * have them. Each time the first attachment is resolved, and in the render pass then drawn over. That is blitted upside
 * down to twice its size, and shown beside what a query counted and what was fed back. */
#include "tests/vulkan/kit/shading.h"

enum { WIDTH = KIT_WIDTH / 2, HEIGHT = KIT_HEIGHT / 2, COLOURS = 2, DEPTH = 2, RESOLVED = 3 };
typedef enum { WHOLE, LIBRARIES, OBJECTS } Way;

static const VkFormat FORMATS[] = {VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_R16G16B16A16_SFLOAT,
                                   VK_FORMAT_D32_SFLOAT_S8_UINT, VK_FORMAT_R8G8B8A8_UNORM};
static const VkClearValue CLEARS[] = {{.color = {{0, 0, 1, 1}}}, {.color = {{2, 2, 2, 2}}}, {.depthStencil = {1, 2}}};
static const VkRect2D ALL = {.extent = {WIDTH, HEIGHT}}, QUARTER = {.extent = {WIDTH / 2, HEIGHT / 2}};
static const VkStencilOpState STENCIL = {.passOp = VK_STENCIL_OP_REPLACE,
                                         .compareOp = VK_COMPARE_OP_GREATER_OR_EQUAL,
                                         .compareMask = 0xff,
                                         .writeMask = 0xff};

static VkPhysicalDeviceTransformFeedbackFeaturesEXT feedback = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_FEATURES_EXT};
static VkPhysicalDeviceConditionalRenderingFeaturesEXT conditions = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_CONDITIONAL_RENDERING_FEATURES_EXT, .pNext = &feedback};
static VkPhysicalDeviceGraphicsPipelineLibraryFeaturesEXT libraries = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT, .pNext = &conditions};

static KitImage images[4], large;
static KitBuffer arguments, points, counted;
static VkRenderPass pass;
static VkFramebuffer framebuffer;
static VkQueryPool queries;
static VkPipeline pipelines[OBJECTS][2], feed, cover, show; /* the second of each way culls */

static VkImageLayout layout_of(int image)
{
    return image == DEPTH ? VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL : VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
}

static void make_targets(void)
{
    static const char *const NAMES[] = {"first", "second", "depth", "resolved"};
    VkAttachmentDescription attachments[4];
    VkAttachmentReference references[4];
    VkImageView views[4];
    for (int i = 0; i < 4; i++) {
        VkSampleCountFlagBits samples = i == RESOLVED ? VK_SAMPLE_COUNT_1_BIT : VK_SAMPLE_COUNT_4_BIT;
        VkImageUsageFlags usage =
            i == DEPTH ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
        images[i] = kit_image((VkImageCreateInfo){.format = FORMATS[i],
                                                  .extent = {WIDTH, HEIGHT, 1},
                                                  .samples = samples,
                                                  .usage = usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT});
        kit_name(VK_OBJECT_TYPE_IMAGE, images[i].image, NAMES[i]);
        views[i] = images[i].view =
            KIT_CREATE(ImageView, .image = images[i].image, .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = FORMATS[i],
                       .subresourceRange = {kit_aspects(FORMATS[i]), 0, 1, 0, 1});
        VkAttachmentLoadOp load = i == RESOLVED ? VK_ATTACHMENT_LOAD_OP_DONT_CARE : VK_ATTACHMENT_LOAD_OP_CLEAR;
        attachments[i] = (VkAttachmentDescription){.format = FORMATS[i],
                                                   .samples = samples,
                                                   .loadOp = load,
                                                   .stencilLoadOp = load,
                                                   .initialLayout = layout_of(i),
                                                   .finalLayout = layout_of(i)};
        references[i] = (VkAttachmentReference){i, layout_of(i)};
    }
    VkSubpassDescription subpass = {
        .colorAttachmentCount = COLOURS,
        .pColorAttachments = references,
        .pResolveAttachments = (VkAttachmentReference[]){references[RESOLVED], {.attachment = VK_ATTACHMENT_UNUSED}},
        .pDepthStencilAttachment = &references[DEPTH]};
    VkSubpassDescription overlay = {.colorAttachmentCount = 1, .pColorAttachments = &references[RESOLVED]};
    const VkPipelineStageFlags output = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
    const VkAccessFlags write = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT;
    pass = KIT_CREATE(RenderPass, .attachmentCount = 4, .pAttachments = attachments, .subpassCount = 2,
                      .pSubpasses = (VkSubpassDescription[]){subpass, overlay}, .dependencyCount = 1,
                      .pDependencies = &(VkSubpassDependency){0, 1, output, output, write, write, 0});
    framebuffer = KIT_CREATE(Framebuffer, .renderPass = pass, .attachmentCount = 4, .pAttachments = views,
                             .width = WIDTH, .height = HEIGHT, .layers = 1);
    large =
        kit_image((VkImageCreateInfo){.extent = {KIT_WIDTH, KIT_HEIGHT, 1}, .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    kit_name(VK_OBJECT_TYPE_IMAGE, large.image, "large");
}

static VkPipeline link_from_libraries(KitPipeline *pipeline)
{
    VkPipelineRenderingCreateInfo rendering = {
        VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, NULL, 0, COLOURS, FORMATS, FORMATS[DEPTH], FORMATS[DEPTH]};
    VkPipeline parts[4];
    for (int i = 0; i < 4; i++) {
        VkGraphicsPipelineLibraryCreateInfoEXT part = {VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT,
                                                       &rendering, 1U << i};
        pipeline->info.pNext = &part;
        pipeline->info.flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
        pipeline->info.renderPass = VK_NULL_HANDLE;
        pipeline->info.stageCount = i == 1 || i == 2;
        pipeline->info.pStages = &pipeline->stages[i == 2];
        parts[i] = kit_pipeline_create(pipeline);
    }
    VkPipelineLibraryCreateInfoKHR links = {VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR, NULL, 4, parts};
    pipeline->info =
        (VkGraphicsPipelineCreateInfo){.sType = pipeline->info.sType, .pNext = &links, .layout = kit.layout};
    return kit_pipeline_create(pipeline);
}

static VkPipeline make_pipeline(Way way, const char *vertex, VkCullModeFlags cull)
{
    KitPipeline pipeline;
    kit_pipeline_init(&pipeline, vertex, "overdraw.frag");
    pipeline.info.renderPass = pass;
    pipeline.raster.cullMode = cull;
    pipeline.multisample.rasterizationSamples = VK_SAMPLE_COUNT_4_BIT;
    pipeline.depth.depthTestEnable = pipeline.depth.stencilTestEnable = true;
    pipeline.depth.depthCompareOp = VK_COMPARE_OP_LESS_OR_EQUAL;
    pipeline.depth.front = pipeline.depth.back = STENCIL;
    pipeline.blend.attachmentCount = COLOURS;
    pipeline.blend.pAttachments = (VkPipelineColorBlendAttachmentState[]){pipeline.attachment, pipeline.attachment};
    pipeline.dynamic_states[pipeline.dynamic.dynamicStateCount++] = VK_DYNAMIC_STATE_STENCIL_REFERENCE;
    return way == LIBRARIES ? link_from_libraries(&pipeline) : kit_pipeline_create(&pipeline);
}

#ifdef VK_EXT_shader_object
static VkShaderEXT shaders[2];

static void make_shaders(void)
{
    const VkShaderCreateInfoEXT infos[] = {kit_shader_info("cover.vert", VK_SHADER_CREATE_LINK_STAGE_BIT_EXT),
                                           kit_shader_info("overdraw.frag", VK_SHADER_CREATE_LINK_STAGE_BIT_EXT)};
    KIT_VK(kit_make_shaders(2, infos, shaders));
    kit_keep_shader(shaders[0]);
    kit_keep_shader(shaders[1]);
}

static void bind_shaders(VkCommandBuffer commands)
{
    const VkStencilFaceFlags both = VK_STENCIL_FACE_FRONT_AND_BACK;
    kit_bind_shaders(commands, 0, (KitShaders){.vertex = shaders[0], .fragment = shaders[1]});
    KIT_LOAD(vkCmdSetRasterizationSamplesEXT)(commands, VK_SAMPLE_COUNT_4_BIT);
    KIT_LOAD(vkCmdSetSampleMaskEXT)(commands, VK_SAMPLE_COUNT_4_BIT, &(VkSampleMask){0xf});
    KIT_LOAD(vkCmdSetColorBlendEnableEXT)(commands, 0, COLOURS, (VkBool32[COLOURS]){0});
    KIT_LOAD(vkCmdSetColorBlendEquationEXT)(commands, 0, COLOURS, (VkColorBlendEquationEXT[COLOURS]){{0}});
    KIT_LOAD(vkCmdSetColorWriteMaskEXT)(commands, 0, COLOURS, (VkColorComponentFlags[]){0xf, 0xf});
    vkCmdSetFrontFace(commands, VK_FRONT_FACE_COUNTER_CLOCKWISE);
    vkCmdSetDepthTestEnable(commands, true);
    vkCmdSetDepthWriteEnable(commands, true);
    vkCmdSetDepthCompareOp(commands, VK_COMPARE_OP_LESS_OR_EQUAL);
    vkCmdSetStencilTestEnable(commands, true);
    vkCmdSetStencilOp(commands, both, STENCIL.failOp, STENCIL.passOp, STENCIL.depthFailOp, STENCIL.compareOp);
    vkCmdSetStencilCompareMask(commands, both, STENCIL.compareMask);
    vkCmdSetStencilWriteMask(commands, both, STENCIL.writeMask);
}
#endif

static void setup(void)
{
    make_targets();
    for (Way way = WHOLE; way < OBJECTS; way++)
        for (int culls = 0; culls < 2; culls++)
            pipelines[way][culls] = make_pipeline(way, "cover.vert", culls ? VK_CULL_MODE_BACK_BIT : VK_CULL_MODE_NONE);
#ifdef VK_EXT_shader_object
    make_shaders();
#endif
    feed = make_pipeline(WHOLE, "feedback.vert", VK_CULL_MODE_NONE);
    KitPipeline overlay;
    kit_pipeline_init(&overlay, "cover.vert", "colour.frag");
    overlay.info.renderPass = pass;
    overlay.info.subpass = 1;
    cover = kit_pipeline_create(&overlay);
    show = kit_pipeline("image.frag", kit.layout);
    arguments =
        kit_buffer(KIT_BYTES, VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_CONDITIONAL_RENDERING_BIT_EXT, 0);
    memcpy(arguments.words, &(VkDrawIndirectCommand){3, 1, 0, 0}, sizeof(VkDrawIndirectCommand));
    kit_name(VK_OBJECT_TYPE_BUFFER, arguments.buffer, "arguments");
    points = kit_buffer(KIT_BYTES, VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_BUFFER_BIT_EXT, 1);
    counted = kit_buffer(KIT_BYTES, VK_BUFFER_USAGE_TRANSFER_DST_BIT, 2);
    queries = KIT_CREATE(QueryPool, .queryType = VK_QUERY_TYPE_OCCLUSION, .queryCount = 1);
}

static void place(VkCommandBuffer commands, Way way, float top, float depth, VkRect2D scissor)
{
    VkViewport viewport = {0, top, WIDTH / 2.0f, HEIGHT / 2.0f, depth, depth};
    if (way == OBJECTS) {
        vkCmdSetViewportWithCount(commands, 1, &viewport);
        vkCmdSetScissorWithCount(commands, 1, &scissor);
    } else {
        vkCmdSetViewport(commands, 0, 1, &viewport);
        vkCmdSetScissor(commands, 0, 1, &scissor);
    }
}

static void cull(VkCommandBuffer commands, Way way, bool culls)
{
    if (way == OBJECTS)
        vkCmdSetCullMode(commands, culls ? VK_CULL_MODE_BACK_BIT : VK_CULL_MODE_NONE);
    else
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipelines[way][culls]);
}

static void paint(VkCommandBuffer commands, float green, float alpha, uint32_t reference)
{
    kit_push(commands, 1, green, 0, alpha);
    vkCmdSetStencilReference(commands, VK_STENCIL_FACE_FRONT_AND_BACK, reference);
    vkCmdDraw(commands, 3, 1, 0, 0);
}

/* Nine events. Between some of them no state is set again, so a probe that left its own would show. */
static void draw_outcomes(VkCommandBuffer commands, Way way)
{
    cull(commands, way, true);
    place(commands, way, 0, 0.5f, ALL);
    paint(commands, 1, 1, 3);
    cull(commands, way, false);
    paint(commands, 1, 0, 3);
    paint(commands, 1, 1, 1);
    paint(commands, 0, 1, 3);
    vkCmdDrawIndirect(commands, arguments.buffer, 0, 1, 0);
    place(commands, way, HEIGHT / 2.0f, 0.5f, ALL);
    paint(commands, 1, 1, 3);
    place(commands, way, 0, 0.5f, (VkRect2D){.extent = {2, 2}});
    paint(commands, 1, 1, 3);
    place(commands, way, 0, 0.75f, QUARTER);
    paint(commands, 1, 1, 3);
    vkCmdClearAttachments(commands, 1, &(VkClearAttachment){VK_IMAGE_ASPECT_COLOR_BIT, 1, CLEARS[0]}, 1,
                          &(VkClearRect){QUARTER, 0, 1});
}

/* Six events: two within a query, two under conditions, and two that feed back. */
static void draw_within_spans(VkCommandBuffer commands)
{
    vkCmdBeginQuery(commands, queries, 0, VK_QUERY_CONTROL_PRECISE_BIT);
    paint(commands, 1, 1, 3);
    place(commands, WHOLE, 0, 0.5f, QUARTER);
    paint(commands, 1, 1, 4);
    vkCmdEndQuery(commands, queries, 0);
    for (int inverted = 0; inverted < 2; inverted++) {
        VkConditionalRenderingBeginInfoEXT condition = {VK_STRUCTURE_TYPE_CONDITIONAL_RENDERING_BEGIN_INFO_EXT, NULL,
                                                        arguments.buffer, 0, inverted};
        KIT_LOAD(vkCmdBeginConditionalRenderingEXT)(commands, &condition);
        paint(commands, (float)inverted, 1, 4);
        KIT_LOAD(vkCmdEndConditionalRenderingEXT)(commands);
    }
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, feed);
    KIT_LOAD(vkCmdBindTransformFeedbackBuffersEXT)(commands, 0, 1, &points.buffer, &(VkDeviceSize){0}, NULL);
    KIT_LOAD(vkCmdBeginTransformFeedbackEXT)(commands, 0, 0, NULL, NULL);
    for (int i = 0; i < 2; i++) {
        kit_push(commands, i ? 0.3f : -0.6f, i ? 0.3f : -0.6f, 1, 1);
        vkCmdDraw(commands, 3, 1, 0, 0);
    }
    KIT_LOAD(vkCmdEndTransformFeedbackEXT)(commands, 0, 0, NULL, NULL);
}

static void render(VkCommandBuffer commands, Way way)
{
    VkRenderingAttachmentInfo attachments[3];
    for (int i = 0; i < 3; i++)
        attachments[i] = (VkRenderingAttachmentInfo){.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                                     .imageView = images[i].view,
                                                     .imageLayout = layout_of(i),
                                                     .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                                     .clearValue = CLEARS[i]};
    attachments->resolveMode = VK_RESOLVE_MODE_AVERAGE_BIT;
    attachments->resolveImageView = images[RESOLVED].view;
    attachments->resolveImageLayout = layout_of(RESOLVED);
    kit_barrier(commands);
    vkCmdBeginRendering(commands, &(VkRenderingInfo){VK_STRUCTURE_TYPE_RENDERING_INFO, NULL, 0, ALL, 1, 0, COLOURS,
                                                     attachments, &attachments[DEPTH], &attachments[DEPTH]});
    draw_outcomes(commands, way);
    vkCmdEndRendering(commands);
}

static void prepare(VkCommandBuffer commands, int frame)
{
    (void)frame;
    for (int i = 0; i < 4; i++)
        kit_transition(commands, images[i], VK_IMAGE_LAYOUT_UNDEFINED, layout_of(i));
    vkCmdResetQueryPool(commands, queries, 0, 1);
    VkRenderPassBeginInfo begin = {VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, NULL, pass, framebuffer, ALL, 3, CLEARS};
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    draw_outcomes(commands, WHOLE);
    draw_within_spans(commands);
    vkCmdNextSubpass(commands, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, cover);
    for (int i = 0; i < 2; i++) {
        kit_push(commands, 0, 0, (float)i, 1);
        vkCmdDraw(commands, 3, 1, 0, 0);
    }
    vkCmdEndRenderPass(commands);
    vkCmdCopyQueryPoolResults(commands, queries, 0, 1, counted.buffer, 0, 4, VK_QUERY_RESULT_WAIT_BIT);
    render(commands, LIBRARIES);
#ifdef VK_EXT_shader_object
    bind_shaders(commands);
    render(commands, OBJECTS);
#endif

    const VkImageLayout from = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, to = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    const VkImageSubresourceLayers layer = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    kit_transition(commands, images[RESOLVED], layout_of(RESOLVED), from);
    kit_transition(commands, large, VK_IMAGE_LAYOUT_UNDEFINED, to);
    vkCmdBlitImage(commands, images[RESOLVED].image, from, large.image, to, 1,
                   &(VkImageBlit){layer, {{0}, {WIDTH, HEIGHT, 1}}, layer, {{0, KIT_HEIGHT, 0}, {KIT_WIDTH, 0, 1}}},
                   VK_FILTER_NEAREST);
    kit_transition(commands, large, to, KIT_READ);
    kit_barrier(commands);
}

static void draw(VkCommandBuffer commands, int frame)
{
    (void)frame;
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, show);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, kit.layout, 0, 1, &large.set, 0, NULL);
    vkCmdSetViewport(commands, 0, 1, &(VkViewport){0, 0, KIT_WIDTH, KIT_HEIGHT, 0, 1});
    vkCmdSetScissor(commands, 0, 1, &(VkRect2D){.extent = {KIT_WIDTH, KIT_HEIGHT}});
    kit_push(commands, 0, 0, 0, 0);
    vkCmdDraw(commands, 3, 1, 0, 0);
    kit_show_buffer(commands, 4, counted.set);
    kit_show_buffer(commands, 5, points.set);
}

#define EXTENSIONS                                                                                                     \
    "VK_EXT_transform_feedback", "VK_EXT_conditional_rendering", "VK_KHR_pipeline_library",                            \
        "VK_EXT_graphics_pipeline_library"

#ifdef VK_EXT_shader_object
KIT_VULKAN_CASE(.extensions = KIT_LIST(EXTENSIONS, "VK_EXT_shader_object", "VK_EXT_mesh_shader"),
                .features = kit_shading_features(&libraries), .setup = setup, .prepare = prepare, .draw = draw)
#else
KIT_VULKAN_CASE(.extensions = KIT_LIST(EXTENSIONS), .features = &libraries, .setup = setup, .prepare = prepare,
                .draw = draw)
#endif
