/* Extensions that have no part of their own in the layer, though they change what a frame reads or writes. Each tile
 * shows an image or buffer that one of them changes from frame to frame. */
// expect: VkMultisampledRenderToSingleSampledInfoEXT
// expect: vkCmdSetSampleLocationsEXT
// expect: VkImageViewSlicedCreateInfoEXT
// expect: VK_IMAGE_LAYOUT_ATTACHMENT_FEEDBACK_LOOP_OPTIMAL_EXT
// expect: vkCmdSetDepthBias2EXT
// expect: vkCmdBeginConditionalRenderingEXT
// reject: vkCmdExecuteCommands
#include "tests/vulkan/kit/vulkan.h"

#ifdef VK_KHR_maintenance8

#include <stdlib.h>

#define GENERAL VK_IMAGE_LAYOUT_GENERAL
#define FEEDBACK VK_IMAGE_LAYOUT_ATTACHMENT_FEEDBACK_LOOP_OPTIMAL_EXT
#define FEATURES(variable, Type, TAG, next)                                                                            \
    static VkPhysicalDevice##Type variable = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##TAG, .pNext = (next)}

enum { HOST_BYTES = 1 << 16, SLICES = 4 };

FEATURES(eighth, Maintenance8FeaturesKHR, MAINTENANCE_8_FEATURES_KHR, NULL);
FEATURES(seventh, Maintenance7FeaturesKHR, MAINTENANCE_7_FEATURES_KHR, &eighth);
FEATURES(nesting, NestedCommandBufferFeaturesEXT, NESTED_COMMAND_BUFFER_FEATURES_EXT, &seventh);
FEATURES(biasing, DepthBiasControlFeaturesEXT, DEPTH_BIAS_CONTROL_FEATURES_EXT, &nesting);
FEATURES(slicing, ImageSlicedViewOf3DFeaturesEXT, IMAGE_SLICED_VIEW_OF_3D_FEATURES_EXT, &biasing);
FEATURES(looping, AttachmentFeedbackLoopLayoutFeaturesEXT, ATTACHMENT_FEEDBACK_LOOP_LAYOUT_FEATURES_EXT, &slicing);
FEATURES(testing, ConditionalRenderingFeaturesEXT, CONDITIONAL_RENDERING_FEATURES_EXT, &looping);
FEATURES(features, MultisampledRenderToSingleSampledFeaturesEXT, MULTISAMPLED_RENDER_TO_SINGLE_SAMPLED_FEATURES_EXT,
         &testing);

static KitImage single, looped, depth, depth_colours, volume;
static VkPipeline sampled, feed_back, biased, stir_slices, show_volume;
static VkPipelineLayout slices_layout;
static VkDescriptorSet looped_set, slices_set, imported_set;
static VkCommandBuffer outer;
static KitBuffer condition;
static uint32_t *own_memory;

static VkPipeline create_for_rendering(KitPipeline *pipeline, KitImage target)
{
    bool is_depth = target.image == depth.image;
    pipeline->info.renderPass = NULL;
    pipeline->blend.attachmentCount = !is_depth;
    pipeline->info.pNext = &(VkPipelineRenderingCreateInfo){.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                            .colorAttachmentCount = !is_depth,
                                                            .pColorAttachmentFormats = &target.info.format,
                                                            .depthAttachmentFormat = is_depth ? target.info.format : 0};
    return kit_pipeline_create(pipeline);
}

static void make_pipelines(void)
{
    KitPipeline pipeline;
    kit_pipeline_init(&pipeline, "cover.vert", "per_sample.frag");
    pipeline.multisample.rasterizationSamples = VK_SAMPLE_COUNT_4_BIT;
    pipeline.multisample.pNext = &(VkPipelineSampleLocationsStateCreateInfoEXT){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SAMPLE_LOCATIONS_STATE_CREATE_INFO_EXT,
        .sampleLocationsEnable = true,
        .sampleLocationsInfo.sType = VK_STRUCTURE_TYPE_SAMPLE_LOCATIONS_INFO_EXT};
    pipeline.dynamic_states[pipeline.dynamic.dynamicStateCount++] = VK_DYNAMIC_STATE_SAMPLE_LOCATIONS_EXT;
    sampled = create_for_rendering(&pipeline, single);

    kit_pipeline_init(&pipeline, "cover.vert", "own_texel.frag");
    pipeline.info.flags = VK_PIPELINE_CREATE_COLOR_ATTACHMENT_FEEDBACK_LOOP_BIT_EXT;
    feed_back = create_for_rendering(&pipeline, looped);

    kit_pipeline_init(&pipeline, "cover.vert", "colour.frag");
    pipeline.info.stageCount = 1;
    pipeline.info.pDepthStencilState = &pipeline.depth;
    pipeline.depth.depthTestEnable = pipeline.depth.depthWriteEnable = pipeline.raster.depthBiasEnable = true;
    pipeline.depth.depthCompareOp = VK_COMPARE_OP_ALWAYS;
    pipeline.dynamic_states[pipeline.dynamic.dynamicStateCount++] = VK_DYNAMIC_STATE_DEPTH_BIAS;
    biased = create_for_rendering(&pipeline, depth);
    show_volume = kit_pipeline("volume.frag", kit.layout);
}

static void make_slices(void)
{
    volume = kit_image((VkImageCreateInfo){.extent = {KIT_TILE, KIT_TILE, SLICES},
                                           .usage = VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    kit_upload(volume, 3);
    VkImageViewSlicedCreateInfoEXT middle = {VK_STRUCTURE_TYPE_IMAGE_VIEW_SLICED_CREATE_INFO_EXT, NULL, 1, 2};
    VkImageView view =
        KIT_CREATE(ImageView, .pNext = &middle, .image = volume.image, .viewType = VK_IMAGE_VIEW_TYPE_3D,
                   .format = volume.info.format, .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1});
    VkDescriptorSetLayoutBinding storage = {0, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    VkDescriptorSetLayout layout = KIT_CREATE(DescriptorSetLayout, .bindingCount = 1, .pBindings = &storage);
    slices_set = kit_allocate_set(layout);
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstSet = slices_set,
                                  .descriptorCount = 1,
                                  .descriptorType = storage.descriptorType,
                                  .pImageInfo = &(VkDescriptorImageInfo){NULL, view, GENERAL}};
    vkUpdateDescriptorSets(kit.device, 1, &write, 0, NULL);
    slices_layout = kit_pipeline_layout(layout);
    stir_slices = kit_compute_pipeline("slices.comp", slices_layout);
}

/* The program writes this memory with no map. */
static void import_memory(void)
{
    const VkExternalMemoryHandleTypeFlagBits kind = VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT;
    own_memory = aligned_alloc(HOST_BYTES, HOST_BYTES);
    VkMemoryHostPointerPropertiesEXT suits = {.sType = VK_STRUCTURE_TYPE_MEMORY_HOST_POINTER_PROPERTIES_EXT};
    KIT_VK(KIT_LOAD(vkGetMemoryHostPointerPropertiesEXT)(kit.device, kind, own_memory, &suits));
    VkImportMemoryHostPointerInfoEXT pointer = {VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT, NULL, kind,
                                                own_memory};
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &pointer, HOST_BYTES,
                                 __builtin_ctz(suits.memoryTypeBits)};
    VkDeviceMemory memory = kit_create((KitCreator)vkAllocateMemory, (KitDestroyer)vkFreeMemory, &info);
    VkExternalMemoryBufferCreateInfo external = {VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO, NULL, kind};
    VkBuffer buffer =
        KIT_CREATE(Buffer, .pNext = &external, .size = KIT_BYTES, .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    KIT_VK(vkBindBufferMemory(kit.device, buffer, memory, 0));
    imported_set = kit_buffer_set(buffer);
}

/* Only the inner one of two secondary command buffers names the volume, and changes its layouts. */
static void record_nested(void)
{
    VkCommandBufferInheritanceInfo inherited = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO};
    VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, NULL, 0, &inherited};
    VkCommandBuffer inner = kit_allocate_commands(kit.pool, VK_COMMAND_BUFFER_LEVEL_SECONDARY);
    KIT_VK(vkBeginCommandBuffer(inner, &begin));
    kit_transition(inner, volume, KIT_READ, GENERAL);
    vkCmdBindPipeline(inner, VK_PIPELINE_BIND_POINT_COMPUTE, stir_slices);
    vkCmdBindDescriptorSets(inner, VK_PIPELINE_BIND_POINT_COMPUTE, slices_layout, 0, 1, &slices_set, 0, NULL);
    vkCmdDispatch(inner, KIT_TILE, KIT_TILE, 2);
    kit_transition(inner, volume, GENERAL, KIT_READ);
    KIT_VK(vkEndCommandBuffer(inner));
    outer = kit_allocate_commands(kit.pool, VK_COMMAND_BUFFER_LEVEL_SECONDARY);
    KIT_VK(vkBeginCommandBuffer(outer, &begin));
    vkCmdExecuteCommands(outer, 1, &inner);
    KIT_VK(vkEndCommandBuffer(outer));
}

static void setup(void)
{
    const VkImageUsageFlags target = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    single = kit_image(
        (VkImageCreateInfo){.flags = VK_IMAGE_CREATE_MULTISAMPLED_RENDER_TO_SINGLE_SAMPLED_BIT_EXT, .usage = target});
    kit_upload(single, 1);
    looped = kit_image((VkImageCreateInfo){.usage = target | VK_IMAGE_USAGE_ATTACHMENT_FEEDBACK_LOOP_BIT_EXT});
    kit_upload(looped, 2);
    looped_set = kit_image_set(looped.view, FEEDBACK);
    depth = kit_image(
        (VkImageCreateInfo){.format = VK_FORMAT_D16_UNORM,
                            .usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT});
    depth_colours =
        kit_image((VkImageCreateInfo){.format = VK_FORMAT_R16_UNORM, .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    condition = kit_buffer(8, VK_BUFFER_USAGE_CONDITIONAL_RENDERING_BIT_EXT, 4);
    make_pipelines();
    make_slices();
    import_memory();
    record_nested();

    /* From here on each frame finds it in this layout. */
    VkCommandBuffer commands = kit_start();
    kit_transition(commands, looped, KIT_READ, FEEDBACK);
    kit_run(commands);
}

static void begin_rendering(VkCommandBuffer commands, KitImage image, VkRenderingAttachmentInfo target,
                            const void *next)
{
    bool is_depth = image.image == depth.image;
    target.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO;
    target.imageView = image.view;
    target.resolveImageLayout = GENERAL;
    vkCmdBeginRendering(commands, &(VkRenderingInfo){.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                                     .pNext = next,
                                                     .renderArea.extent = {KIT_TILE, KIT_TILE},
                                                     .layerCount = 1,
                                                     .colorAttachmentCount = !is_depth,
                                                     .pColorAttachments = &target,
                                                     .pDepthAttachment = is_depth ? &target : NULL});
    kit_tile(commands, 0);
}

static void draw_samples(VkCommandBuffer commands, int frame)
{
    VkMultisampledRenderToSingleSampledInfoEXT samples = {
        VK_STRUCTURE_TYPE_MULTISAMPLED_RENDER_TO_SINGLE_SAMPLED_INFO_EXT, NULL, true, VK_SAMPLE_COUNT_4_BIT};
    VkSampleLocationEXT places[] = {{0.125f, 0.125f}, {0.25f, 0.5f}, {0.5f, 0.25f}, {0.875f, 0.875f}};
    kit_transition(commands, single, KIT_READ, GENERAL);
    begin_rendering(commands, single,
                    (VkRenderingAttachmentInfo){.imageLayout = GENERAL,
                                                .resolveMode = VK_RESOLVE_MODE_AVERAGE_BIT,
                                                .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD},
                    &samples);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, sampled);
    KIT_LOAD(vkCmdSetSampleLocationsEXT)
    (commands,
     &(VkSampleLocationsInfoEXT){
         VK_STRUCTURE_TYPE_SAMPLE_LOCATIONS_INFO_EXT, NULL, VK_SAMPLE_COUNT_4_BIT, {1, 1}, KIT_COUNT(places), places});
    kit_push(commands, frame / 8.0f, 0.5f, 0.25f, 0.5f);
    for (int half = 0; half < 2; half++) {
        vkCmdSetScissor(commands, 0, 1, &(VkRect2D){{8 * half, 2 * (frame % 8)}, {8, 2}});
        vkCmdDraw(commands, 3, 1, 0, 0);
    }
    vkCmdEndRendering(commands);
    kit_transition(commands, single, GENERAL, KIT_READ);
}

static void draw_depths(VkCommandBuffer commands, int frame)
{
    VkDepthBiasRepresentationInfoEXT exact = {VK_STRUCTURE_TYPE_DEPTH_BIAS_REPRESENTATION_INFO_EXT, NULL,
                                              VK_DEPTH_BIAS_REPRESENTATION_LEAST_REPRESENTABLE_VALUE_FORMAT_EXT, false};
    kit_transition(commands, depth, VK_IMAGE_LAYOUT_UNDEFINED, GENERAL);
    begin_rendering(commands, depth,
                    (VkRenderingAttachmentInfo){.imageLayout = GENERAL, .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR}, NULL);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, biased);
    KIT_LOAD(vkCmdSetDepthBias2EXT)
    (commands, &(VkDepthBiasInfoEXT){VK_STRUCTURE_TYPE_DEPTH_BIAS_INFO_EXT, &exact, 3000.0f * frame, 0, 0});
    vkCmdDraw(commands, 3, 1, 0, 0);
    vkCmdEndRendering(commands);
    kit_barrier(commands);
    kit_transition(commands, depth_colours, VK_IMAGE_LAYOUT_UNDEFINED, GENERAL);
    VkImageCopy to_colour = {
        {VK_IMAGE_ASPECT_DEPTH_BIT, 0, 0, 1}, {0}, {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, {0}, depth.info.extent};
    vkCmdCopyImage(commands, depth.image, GENERAL, depth_colours.image, GENERAL, 1, &to_colour);
    kit_transition(commands, depth_colours, GENERAL, KIT_READ);
}

static void prepare(VkCommandBuffer commands, int frame)
{
    draw_samples(commands, frame);
    draw_depths(commands, frame);
    begin_rendering(commands, looped, (VkRenderingAttachmentInfo){.imageLayout = FEEDBACK}, NULL);
    kit_show(commands, 0, feed_back, looped_set);
    vkCmdEndRendering(commands);
    kit_barrier(commands);
    vkCmdExecuteCommands(commands, 1, &outer);
    kit_pattern(own_memory, KIT_BYTES, frame);
    condition.words[0] = frame % 2;
    condition.words[1] = !(frame % 2);
}

static void draw(VkCommandBuffer commands, int frame)
{
    kit_show_image(commands, 0, single.set, 0);
    kit_show_image(commands, 1, looped_set, 0);
    kit_show_image(commands, 2, depth_colours.set, 0);
    kit_show_buffer(commands, 3, imported_set);
    for (int word = 0; word < 2; word++) {
        KIT_LOAD(vkCmdBeginConditionalRenderingEXT)
        (commands, &(VkConditionalRenderingBeginInfoEXT){VK_STRUCTURE_TYPE_CONDITIONAL_RENDERING_BEGIN_INFO_EXT, NULL,
                                                         condition.buffer, 4 * word, 0});
        kit_show_colour(commands, 4 + word, frame);
        KIT_LOAD(vkCmdEndConditionalRenderingEXT)(commands);
    }
    kit_show(commands, 6, show_volume, volume.set);
}

KIT_VULKAN_CASE(.extensions = KIT_LIST("VK_EXT_multisampled_render_to_single_sampled", "VK_EXT_sample_locations",
                                       "VK_EXT_image_sliced_view_of_3d", "VK_EXT_attachment_feedback_loop_layout",
                                       "VK_EXT_nested_command_buffer", "VK_EXT_external_memory_host",
                                       "VK_KHR_maintenance7", "VK_KHR_maintenance8", "VK_EXT_conditional_rendering",
                                       "VK_EXT_depth_bias_control"),
                .features = &features, .setup = setup, .prepare = prepare, .draw = draw)

#else

int main(void)
{
    kit_skip("the headers lack VK_KHR_maintenance8");
}

#endif
