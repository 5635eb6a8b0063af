/* Rays through a scene, with every kind of hit group, from a secondary command buffer that was recorded long before.
 * All regions begin at one record and overlap. Some records are null, and one has a structure's address. The variant
 * `moving` has a new scene in each frame, and gives its pipeline code and flags in chains. */
// variants: still moving
// expect: set_shader_record\(table_hit, 4, 3, 16, \(float\[\]\)\{0.25f, 1.0f, 0.25f, 3.0f\}\)
// expect: relocated\(8, \(uint64_t\[\]\)\{0x
// reject: set_shader_record\(table_(hit, [0125]|miss, [1-6]),
#include "tests/vulkan/kit/parts.h"
#include "tests/vulkan/kit/structures.h"

enum { RAYGEN, MISS, CLOSEST, ANY, INTERSECTION, STAGES };
enum { STRIDE = 128, MOST_HANDLE = 64, FIRST_MISS = 0, FIRST_HIT = 3, RECORDS = 7 };

static VkPhysicalDeviceRayTracingPipelineFeaturesKHR features = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR};
static VkPhysicalDeviceRayTracingPipelinePropertiesKHR limits = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_PROPERTIES_KHR};

static VkPipelineLayout layout;
static VkPipeline pipeline;
static KitImage image;
static VkDescriptorSet target;
static KitBuffer table;
static VkCommandBuffer secondary;

static VkRayTracingShaderGroupCreateInfoKHR group(VkRayTracingShaderGroupTypeKHR type, uint32_t general,
                                                  uint32_t closest, uint32_t any, uint32_t intersection)
{
    return (VkRayTracingShaderGroupCreateInfoKHR){VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
                                                  NULL,
                                                  type,
                                                  general,
                                                  closest,
                                                  any,
                                                  intersection,
                                                  NULL};
}

static void create_pipeline(void)
{
    const uint32_t none = VK_SHADER_UNUSED_KHR;
    VkPipelineShaderStageCreateInfo stages[STAGES] = {kit_stage(VK_SHADER_STAGE_RAYGEN_BIT_KHR, "hits.rgen"),
                                                      kit_stage(VK_SHADER_STAGE_MISS_BIT_KHR, "hits.rmiss"),
                                                      kit_stage(VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR, "hits.rchit"),
                                                      kit_stage(VK_SHADER_STAGE_ANY_HIT_BIT_KHR, "hits.rahit"),
                                                      kit_stage(VK_SHADER_STAGE_INTERSECTION_BIT_KHR, "hits.rint")};
    /* Each group has the number of the stage that sets it apart. */
    VkRayTracingShaderGroupCreateInfoKHR groups[STAGES] = {
        group(VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR, RAYGEN, none, none, none),
        group(VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR, MISS, none, none, none),
        group(VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR, none, CLOSEST, none, none),
        group(VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR, none, CLOSEST, ANY, none),
        group(VK_RAY_TRACING_SHADER_GROUP_TYPE_PROCEDURAL_HIT_GROUP_KHR, none, CLOSEST, none, INTERSECTION)};
    VkRayTracingPipelineCreateInfoKHR info = {.sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
                                              .stageCount = STAGES,
                                              .pStages = stages,
                                              .groupCount = STAGES,
                                              .pGroups = groups,
                                              .maxPipelineRayRecursionDepth = 1,
                                              .layout = layout};
#ifdef VK_KHR_maintenance5
    VkPipelineCreateFlags2CreateInfoKHR flags = {VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR, NULL,
                                                 VK_PIPELINE_CREATE_ALLOW_DERIVATIVES_BIT};
    const KitShader *shader = kit_shaders;
    while (strcmp(shader->name, "hits.rchit") != 0)
        shader++;
    VkShaderModuleCreateInfo code = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0, shader->size, shader->code};
    if (kit_variant("moving")) {
        info.pNext = &flags;
        stages[CLOSEST].module = VK_NULL_HANDLE;
        stages[CLOSEST].pNext = &code;
    }
#endif
    KIT_VK(KIT_LOAD(vkCreateRayTracingPipelinesKHR)(kit.device, NULL, NULL, 1, &info, NULL, &pipeline));
    kit_keep((KitDestroyer)vkDestroyPipeline, pipeline);
}

static void write_record(uint32_t index, uint32_t number, size_t size, const void *data)
{
    uint8_t *handle = (uint8_t *)table.words + (size_t)index * STRIDE;
    KIT_VK(KIT_LOAD(vkGetRayTracingShaderGroupHandlesKHR)(kit.device, pipeline, number, 1, MOST_HANDLE, handle));
    memcpy(handle + limits.shaderGroupHandleSize, data, size);
}

static void write_scene(unsigned seed)
{
    VkDeviceAddress scene = kit_scene(seed).address;
    write_record(2, RAYGEN, sizeof scene, &scene);
}

static void record_trace(void)
{
    secondary = kit_allocate_commands(kit.pool, VK_COMMAND_BUFFER_LEVEL_SECONDARY);
    VkCommandBufferInheritanceInfo inherited = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO};
    KIT_VK(vkBeginCommandBuffer(secondary,
                                &(VkCommandBufferBeginInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, NULL,
                                                            VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT, &inherited}));
    vkCmdBindPipeline(secondary, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, pipeline);
    vkCmdBindDescriptorSets(secondary, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, layout, 0, 1, &target, 0, NULL);
    vkCmdPushConstants(secondary, layout, VK_SHADER_STAGE_ALL, 0, 8, (uint32_t[]){FIRST_MISS, FIRST_HIT});
    VkStridedDeviceAddressRegionKHR all = {kit_address(table.buffer, 0), STRIDE, RECORDS * STRIDE};
    VkStridedDeviceAddressRegionKHR raygen = {kit_address(table.buffer, 2 * STRIDE), STRIDE, STRIDE};
    KIT_LOAD(vkCmdTraceRaysKHR)(secondary, &raygen, &all, &all, &all, KIT_TILE, KIT_TILE, 1);
    KIT_VK(vkEndCommandBuffer(secondary));
}

static void setup(void)
{
    vkGetPhysicalDeviceProperties2(
        kit.physical,
        &(VkPhysicalDeviceProperties2){.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &limits});
    layout = kit_pipeline_layout(kit_storage_layout());
    image = kit_storage_image(&target);
    create_pipeline();

    table = kit_buffer_in(KIT_UNCACHED, RECORDS * STRIDE,
                          VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT, 0);
    memset(table.words, 0, RECORDS * STRIDE);
    write_record(FIRST_MISS, MISS, sizeof(float), &(float){0.125F});
    write_record(FIRST_HIT, CLOSEST, 3 * sizeof(float), (float[]){1, 0.5F, 0.25F});
    write_record(FIRST_HIT + 1, ANY, 4 * sizeof(float), (float[]){0.25F, 1, 0.25F, 3});
    write_record(FIRST_HIT + 3, INTERSECTION, 7 * sizeof(float), (float[]){0.25F, 0.5F, 1, 1, 0, 0, 1});
    write_scene(0);
    record_trace();
}

static void prepare(VkCommandBuffer commands, int frame)
{
    if (kit_variant("moving"))
        write_scene(frame);
    vkCmdExecuteCommands(commands, 1, &secondary);
    kit_barrier(commands);
}

static void draw(VkCommandBuffer commands, int frame)
{
    (void)frame;
    kit_show_image(commands, 0, image.set, 0);
}

int main(int argc, char **argv)
{
    const char *extensions[] = {KIT_STRUCTURE_EXTENSIONS, "VK_KHR_ray_tracing_pipeline", "VK_KHR_maintenance5", NULL};
#ifdef VK_KHR_maintenance5
    static VkPhysicalDeviceMaintenance5FeaturesKHR chains = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_5_FEATURES_KHR};
    features.pNext = &chains;
#endif
    return kit_vulkan_main(argc, argv,
                           (KitCase){.extensions = extensions,
                                     .features = kit_structure_features(&features),
                                     .setup = setup,
                                     .prepare = prepare,
                                     .draw = draw});
}
