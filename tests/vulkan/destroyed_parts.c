/* What a pipeline was made from is destroyed as soon as it is made, and the handles are then used for other things.
 * One pipeline is from start-up, one is linked from libraries, and one is made in the frame. */
#include "tests/vulkan/kit/vulkan.h"

static VkPhysicalDeviceGraphicsPipelineLibraryFeaturesEXT features = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT};
static VkPipeline early, linked, late;
static VkDescriptorSet orphan;

/* These twins of the kit's are compatible with them. */
static VkDescriptorSetLayout twin_set_layout(void)
{
    VkDescriptorSetLayoutBinding bindings[] = {
        {0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_ALL, NULL},
        {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_ALL, NULL}};
    return KIT_CREATE(DescriptorSetLayout, .bindingCount = 2, .pBindings = bindings);
}

static VkRenderPass twin_pass(void)
{
    VkAttachmentDescription colour = {.format = KIT_SCREEN_FORMAT,
                                      .samples = VK_SAMPLE_COUNT_1_BIT,
                                      .loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                      .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
    return kit_render_pass(1, &colour, NULL);
}

static VkPipeline make_library(KitPipeline *whole, VkGraphicsPipelineLibraryFlagsEXT parts, int stage)
{
    VkGraphicsPipelineLibraryCreateInfoEXT library = {VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT, NULL,
                                                      parts};
    KitPipeline part = {.info = whole->info};
    part.info.pNext = &library;
    part.info.flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
    part.info.stageCount = 1;
    part.info.pStages = &whole->stages[stage];
    return kit_pipeline_create(&part);
}

static VkPipeline link_libraries(KitPipeline *whole)
{
    VkPipeline libraries[] = {make_library(whole,
                                           VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT |
                                               VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT,
                                           0),
                              make_library(whole,
                                           VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT |
                                               VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT,
                                           1)};
    VkPipelineLibraryCreateInfoKHR link = {VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR, NULL, 2, libraries};
    return kit_pipeline_create(&(KitPipeline){.info = {.sType = whole->info.sType,
                                                       .pNext = &link,
                                                       .pMultisampleState = &whole->multisample,
                                                       .layout = kit.layout,
                                                       .renderPass = kit.pass}});
}

static VkPipeline make(const char *fragment, bool from_libraries)
{
    KitPipeline pipeline;
    kit_pipeline_init(&pipeline, "cover.vert", fragment);
    VkDescriptorSetLayout set_layout = twin_set_layout();
    if (!from_libraries) {
        pipeline.info.layout = kit_pipeline_layout(set_layout);
        pipeline.info.renderPass = twin_pass();
    }
    kit_destroy(set_layout);
    VkPipeline made = from_libraries ? link_libraries(&pipeline) : kit_pipeline_create(&pipeline);
    if (!from_libraries) {
        kit_destroy(pipeline.info.layout);
        kit_destroy(pipeline.info.renderPass);
    }
    kit_destroy(pipeline.stages[0].module);
    kit_destroy(pipeline.stages[1].module);
    return made;
}

static void setup(void)
{
    early = make("image.frag", false);
    linked = make("words.frag", true);

    VkDescriptorSetLayout set_layout = twin_set_layout();
    orphan = kit_allocate_set(set_layout);
    kit_write_image(orphan, 0, 0, kit_texture(1).view, KIT_READ);
    kit_write_buffer(orphan, 1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                     (VkDescriptorBufferInfo){kit_buffer(KIT_BYTES, 0, 2).buffer, 0, KIT_BYTES});
    kit_destroy(set_layout);

    for (int i = 0; i < 4; i++)
        kit_pipeline("red.frag", kit_pipeline_layout(KIT_CREATE(DescriptorSetLayout, .bindingCount = 0)));
}

static void draw(VkCommandBuffer commands, int frame)
{
    if (late)
        kit_destroy(late);
    late = make(frame % 2 ? "words.frag" : "image.frag", false);
    kit_push(commands, 0, 0, 0, 0);
    kit_show(commands, 0, early, orphan);
    kit_show(commands, 1, linked, orphan);
    kit_show(commands, 2, late, orphan);
}

KIT_VULKAN_CASE(.extensions = KIT_LIST("VK_KHR_pipeline_library", "VK_EXT_graphics_pipeline_library"),
                .features = &features, .setup = setup, .draw = draw)
