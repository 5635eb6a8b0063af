/* Task and mesh shaders in a pipeline, in libraries and as objects, drawn directly, indirectly and by a count. No draw
 * reaches the vertex buffer that is bound, nor more than its own records. */
// expect: \.task\.spv
// expect: \.mesh\.spv
#include "tests/vulkan/kit/shading.h"

#ifdef VK_EXT_shader_object

enum { RECORDS = 64, COUNT = 32, STRIDE = sizeof(VkDrawMeshTasksIndirectCommandEXT) };

static KitBuffer corners, records, counted;
static VkPipeline with_task, of_libraries;
static KitShaders objects, without_task;
static VkQueryPool primitives;

static VkPipeline link_libraries(void)
{
    static const VkGraphicsPipelineLibraryFlagsEXT PARTS[] = {
        VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT,
        VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT,
        VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT};
    VkPipeline libraries[3];
    for (int i = 0; i < 3; i++) {
        KitPipeline part;
        kit_rendering_pipeline_init(&part, "steps.mesh", "tinted.frag");
        part.info.pNext = &(VkGraphicsPipelineLibraryCreateInfoEXT){
            VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT, (void *)part.info.pNext, PARTS[i]};
        part.info.flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
        part.info.stageCount = i < 2;
        part.info.pStages += i;
        libraries[i] = kit_pipeline_create(&part);
    }
    VkPipelineLibraryCreateInfoKHR linked = {VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR, NULL, 3, libraries};
    return kit_pipeline_create(&(KitPipeline){
        .info = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO, .pNext = &linked, .layout = kit.layout}});
}

static void setup(void)
{
    corners = kit_secret_buffer(KIT_MAPPED_VIDEO, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
    records = kit_secret_buffer(KIT_UNCACHED, VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT);
    counted = kit_buffer(KIT_BYTES, VK_BUFFER_USAGE_TRANSFER_DST_BIT, 1);
    memcpy(records.words + RECORDS / 4, (uint32_t[]){1, 1, 1, 2, 1, 1}, 2 * STRIDE);
    records.words[COUNT / 4] = 2;

    KitPipeline pipeline;
    kit_rendering_pipeline_init(&pipeline, "meshlets.mesh", "tinted.frag");
    VkPipelineShaderStageCreateInfo stages[] = {kit_stage(VK_SHADER_STAGE_TASK_BIT_EXT, "meshlets.task"),
                                                pipeline.stages[0], pipeline.stages[1]};
    pipeline.info.stageCount = KIT_COUNT(stages);
    pipeline.info.pStages = stages;
    with_task = kit_pipeline_create(&pipeline);
    of_libraries = link_libraries();
    objects = (KitShaders){.task = kit_shader("meshlets.task", 0),
                           .mesh = kit_shader("meshlets.mesh", 0),
                           .fragment = kit_shader("tinted.frag", 0),
                           .has_points = true};
    without_task = (KitShaders){.mesh = kit_shader("steps.mesh", VK_SHADER_CREATE_NO_TASK_SHADER_BIT_EXT),
                                .fragment = kit_shader("words.frag", 0)};
    primitives = KIT_CREATE(QueryPool, .queryType = VK_QUERY_TYPE_MESH_PRIMITIVES_GENERATED_EXT, .queryCount = 1);
}

/* The count of the frame before is shown. */
static void prepare(VkCommandBuffer commands, int frame)
{
    memcpy(corners.words, (float[]){1, 0.5f, 0.25f, 1, -1, -1, 0, 0.125f * (float)-frame}, 8 * sizeof(float));
    if (frame > 1)
        vkCmdCopyQueryPoolResults(commands, primitives, 0, 1, counted.buffer, 4 * 17, 4, VK_QUERY_RESULT_WAIT_BIT);
    kit_barrier(commands);
    vkCmdResetQueryPool(commands, primitives, 0, 1);
}

static void draw(VkCommandBuffer commands, int frame)
{
    PFN_vkCmdDrawMeshTasksEXT draw_tasks = KIT_LOAD(vkCmdDrawMeshTasksEXT);
    vkCmdBindVertexBuffers(commands, 0, 1, &corners.buffer, &(VkDeviceSize){0});
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, kit.layout, 0, 1, &corners.set, 0, NULL);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, with_task);
    kit_tile(commands, 0);
    draw_tasks(commands, 2, 1, 1);
    kit_tile(commands, 1);
    KIT_LOAD(vkCmdDrawMeshTasksIndirectEXT)(commands, records.buffer, RECORDS, 2, STRIDE);

    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, of_libraries);
    kit_tile(commands, 2);
    vkCmdBeginQuery(commands, primitives, 0, 0);
    draw_tasks(commands, frame, 1, 1);
    vkCmdEndQuery(commands, primitives, 0);

    kit_bind_shaders(commands, 3, objects);
    draw_tasks(commands, 2, 1, 1);
    kit_bind_shaders(commands, 4, without_task);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, kit.layout, 0, 1, &counted.set, 0, NULL);
    PFN_vkCmdDrawMeshTasksIndirectCountEXT draw_counted = KIT_LOAD(vkCmdDrawMeshTasksIndirectCountEXT);
    draw_counted(commands, records.buffer, RECORDS, records.buffer, COUNT, 8, STRIDE);
}

static VkPhysicalDeviceGraphicsPipelineLibraryFeaturesEXT libraries = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT};

KIT_VULKAN_CASE(.extensions = KIT_LIST("VK_EXT_shader_object", "VK_EXT_mesh_shader", "VK_KHR_pipeline_library",
                                       "VK_EXT_graphics_pipeline_library"),
                .features = kit_shading_features(&libraries), .setup = setup, .prepare = prepare, .draw = draw,
                .frame = kit_rendering_frame)

#else

int main(void)
{
    kit_skip("the headers lack VK_EXT_shader_object");
}

#endif
