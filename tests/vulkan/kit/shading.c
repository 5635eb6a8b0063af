#include "tests/vulkan/kit/shading.h"

#include "tests/vulkan/kit/parts.h"

#ifdef VK_EXT_shader_object

void *kit_shading_features(void *next)
{
    static VkPhysicalDeviceMeshShaderFeaturesEXT meshes = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT};
    static VkPhysicalDeviceShaderObjectFeaturesEXT objects = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_OBJECT_FEATURES_EXT, .pNext = &meshes};
    meshes.pNext = next;
    return &objects;
}

void kit_rendering_frame(int frame)
{
    const VkImageLayout drawn = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
    KitWindow *window = &kit.window;
    kit_acquire(window);
    VkCommandBuffer commands = kit_start();
    if (kit.options.prepare)
        kit.options.prepare(commands, frame);
    KitImage image = {.image = window->images[window->index], .info.format = KIT_SCREEN_FORMAT};
    kit_transition(commands, image, VK_IMAGE_LAYOUT_UNDEFINED, drawn);
    VkRenderingAttachmentInfo target = {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                        .imageView = window->views[window->index],
                                        .imageLayout = drawn,
                                        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
    vkCmdBeginRendering(commands, &(VkRenderingInfo){.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                                     .renderArea.extent = window->size,
                                                     .layerCount = 1,
                                                     .colorAttachmentCount = 1,
                                                     .pColorAttachments = &target});
    kit.options.draw(commands, frame);
    vkCmdEndRendering(commands);
    kit_transition(commands, image, drawn, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    KIT_VK(vkEndCommandBuffer(commands));
    kit_submit(commands, window->acquired, window->drawn, NULL);
    KIT_VK(vkQueueWaitIdle(kit.queue));
    vkFreeCommandBuffers(kit.device, kit.pool, 1, &commands);
    kit_present(window);
}

static VkShaderStageFlagBits stage_of(const char *name)
{
    static const struct {
        const char *ending;
        VkShaderStageFlagBits stage;
    } STAGES[] = {{".vert", VK_SHADER_STAGE_VERTEX_BIT},
                  {".task", VK_SHADER_STAGE_TASK_BIT_EXT},
                  {".mesh", VK_SHADER_STAGE_MESH_BIT_EXT},
                  {".frag", VK_SHADER_STAGE_FRAGMENT_BIT}};
    for (size_t i = 0; i < KIT_COUNT(STAGES); i++)
        if (strstr(name, STAGES[i].ending))
            return STAGES[i].stage;
    return VK_SHADER_STAGE_COMPUTE_BIT;
}

void kit_rendering_pipeline_init(KitPipeline *pipeline, const char *first, const char *fragment)
{
    static const VkFormat FORMAT = KIT_SCREEN_FORMAT;
    /* The validation layer writes to it. */
    static VkPipelineRenderingCreateInfo rendering = {.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                      .colorAttachmentCount = 1,
                                                      .pColorAttachmentFormats = &FORMAT};
    kit_pipeline_init(pipeline, first, fragment);
    pipeline->stages[0].stage = stage_of(first);
    pipeline->info.pNext = &rendering;
    pipeline->info.renderPass = VK_NULL_HANDLE;
}

VkShaderCreateInfoEXT kit_shader_info(const char *name, VkShaderCreateFlagsEXT flags)
{
    static const VkPushConstantRange PUSHED = {VK_SHADER_STAGE_ALL, 0, 4 * sizeof(float)};
    const KitShader *code = kit_find_shader(name);
    VkShaderStageFlagBits stage = stage_of(name);
    bool is_last = stage == VK_SHADER_STAGE_FRAGMENT_BIT || stage == VK_SHADER_STAGE_COMPUTE_BIT;
    VkShaderStageFlags next =
        stage == VK_SHADER_STAGE_TASK_BIT_EXT ? VK_SHADER_STAGE_MESH_BIT_EXT : VK_SHADER_STAGE_FRAGMENT_BIT;
    return (VkShaderCreateInfoEXT){.sType = VK_STRUCTURE_TYPE_SHADER_CREATE_INFO_EXT,
                                   .flags = flags,
                                   .stage = stage,
                                   .nextStage = is_last ? 0 : next,
                                   .codeType = VK_SHADER_CODE_TYPE_SPIRV_EXT,
                                   .codeSize = code->size,
                                   .pCode = code->code,
                                   .pName = "main",
                                   .setLayoutCount = 1,
                                   .pSetLayouts = &kit.set_layout,
                                   .pushConstantRangeCount = 1,
                                   .pPushConstantRanges = &PUSHED};
}

VkResult kit_make_shaders(uint32_t count, const VkShaderCreateInfoEXT *infos, VkShaderEXT *shaders)
{
    return KIT_LOAD(vkCreateShadersEXT)(kit.device, count, infos, NULL, shaders);
}

VkShaderEXT kit_keep_shader(VkShaderEXT shader)
{
    return kit_keep((KitDestroyer)kit_command("vkDestroyShaderEXT"), shader);
}

VkShaderEXT kit_shader(const char *name, VkShaderCreateFlagsEXT flags)
{
    VkShaderCreateInfoEXT info = kit_shader_info(name, flags);
    VkShaderEXT shader;
    KIT_VK(kit_make_shaders(1, &info, &shader));
    return kit_keep_shader(shader);
}

static void set_fixed_state(VkCommandBuffer commands)
{
    vkCmdSetRasterizerDiscardEnable(commands, false);
    vkCmdSetPrimitiveTopology(commands, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST);
    vkCmdSetPrimitiveRestartEnable(commands, false);
    vkCmdSetCullMode(commands, VK_CULL_MODE_NONE);
    vkCmdSetFrontFace(commands, VK_FRONT_FACE_CLOCKWISE);
    vkCmdSetDepthTestEnable(commands, false);
    vkCmdSetDepthWriteEnable(commands, false);
    vkCmdSetDepthBoundsTestEnable(commands, false);
    vkCmdSetDepthBiasEnable(commands, false);
    vkCmdSetStencilTestEnable(commands, false);
    KIT_LOAD(vkCmdSetPolygonModeEXT)(commands, VK_POLYGON_MODE_FILL);
    KIT_LOAD(vkCmdSetDepthClampEnableEXT)(commands, false);
    KIT_LOAD(vkCmdSetRasterizationSamplesEXT)(commands, VK_SAMPLE_COUNT_1_BIT);
    KIT_LOAD(vkCmdSetSampleMaskEXT)(commands, VK_SAMPLE_COUNT_1_BIT, &(VkSampleMask){1});
    KIT_LOAD(vkCmdSetAlphaToCoverageEnableEXT)(commands, false);
    KIT_LOAD(vkCmdSetAlphaToOneEnableEXT)(commands, false);
    KIT_LOAD(vkCmdSetLogicOpEnableEXT)(commands, false);
    KIT_LOAD(vkCmdSetColorBlendEnableEXT)(commands, 0, 1, &(VkBool32){false});
    KIT_LOAD(vkCmdSetColorBlendEquationEXT)(commands, 0, 1, &(VkColorBlendEquationEXT){0});
    KIT_LOAD(vkCmdSetColorWriteMaskEXT)(commands, 0, 1, &(VkColorComponentFlags){0xf});
}

void kit_bind_shaders(VkCommandBuffer commands, int tile, KitShaders shaders)
{
    static const VkShaderStageFlagBits USED[] = {VK_SHADER_STAGE_VERTEX_BIT, VK_SHADER_STAGE_TASK_BIT_EXT,
                                                 VK_SHADER_STAGE_MESH_BIT_EXT, VK_SHADER_STAGE_FRAGMENT_BIT};
    static const VkShaderStageFlagBits UNUSED[] = {VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT,
                                                   VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT,
                                                   VK_SHADER_STAGE_GEOMETRY_BIT};
    PFN_vkCmdBindShadersEXT bind = KIT_LOAD(vkCmdBindShadersEXT);
    bind(commands, KIT_COUNT(USED), USED,
         (VkShaderEXT[]){shaders.vertex, shaders.task, shaders.mesh, shaders.fragment});
    bind(commands, KIT_COUNT(UNUSED), UNUSED, NULL);
    int columns = KIT_WIDTH / KIT_TILE, x = tile % columns * KIT_TILE, y = tile / columns * KIT_TILE;
    vkCmdSetViewportWithCount(commands, 1, &(VkViewport){x, y, KIT_TILE, KIT_TILE, 0, 1});
    vkCmdSetScissorWithCount(commands, 1, &(VkRect2D){{x, y}, {KIT_TILE, KIT_TILE}});
    VkVertexInputBindingDescription2EXT binding = {
        .sType = VK_STRUCTURE_TYPE_VERTEX_INPUT_BINDING_DESCRIPTION_2_EXT, .stride = 2 * sizeof(float), .divisor = 1};
    VkVertexInputAttributeDescription2EXT attribute = {
        .sType = VK_STRUCTURE_TYPE_VERTEX_INPUT_ATTRIBUTE_DESCRIPTION_2_EXT, .format = VK_FORMAT_R32G32_SFLOAT};
    KIT_LOAD(vkCmdSetVertexInputEXT)(commands, shaders.has_points, &binding, shaders.has_points, &attribute);
    set_fixed_state(commands);
}

KitBuffer kit_secret_buffer(KitMemory kind, VkBufferUsageFlags usage)
{
    KitBuffer made = kit_buffer_in(kind, KIT_BYTES, usage | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT, 0);
    for (int i = 0; i < KIT_WORDS; i++)
        memcpy(&made.words[i], "HIDE", sizeof *made.words);
    return made;
}

#endif
