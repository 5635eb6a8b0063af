/* Shader binding tables, however they are filled and shaped, and pipelines, however they are made. Each trace has an
 * image of its own. All that no shader declares is filled with 0xEE, which must not reach the project. */
// expect: vkCmdTraceRaysKHR\(cmd_1, region_of\(table_raygen
// expect: repeated_record_of\(
// expect: set_shader_records\(table_callable\w*, 100000,
// expect: vkCmdSetRayTracingPipelineStackSizeKHR\(cmd_1, stack_size_for\(pipeline_\w+, 5\)\)
// expect: \.rgen\.spv
// expect: \.rcall\.spv
// reject: 238, 238, 238|0xEEEE
#include "tests/vulkan/kit/vulkan.h"

enum { RAYGEN, COLOUR, POINTER, PLAIN, GROUPS, NO_GROUP = GROUPS };
enum { HOST, INDIRECT, REPEATED, COPIED, UPDATED, COMPUTED, IN_RECORD, LONG, LINKED, TILES };
enum { STRIDE = 128, LONG_COUNT = 100000, MOST_HANDLE = 64, GARBAGE = 0xEE, CALLABLE_DEPTH = 5 };

typedef VkStridedDeviceAddressRegionKHR Records;

#ifdef VK_EXT_pipeline_library_group_handles
static VkPhysicalDevicePipelineLibraryGroupHandlesFeaturesEXT library_handles = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_LIBRARY_GROUP_HANDLES_FEATURES_EXT};
#define LIBRARY_HANDLES &library_handles
#else
#define LIBRARY_HANDLES NULL
#endif
static VkPhysicalDeviceRayTracingMaintenance1FeaturesKHR maintenance = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_MAINTENANCE_1_FEATURES_KHR, .pNext = LIBRARY_HANDLES};
static VkPhysicalDeviceRayTracingPipelineFeaturesKHR features = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR, .pNext = &maintenance};
static VkPhysicalDeviceRayTracingPipelinePropertiesKHR limits = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_PROPERTIES_KHR};

static const Records NONE;
static VkPipelineLayout layout;
static VkPipelineShaderStageCreateInfo stages[GROUPS];
static VkRayTracingShaderGroupCreateInfoKHR groups[GROUPS];
static VkPipeline whole, libraries[2], linked;
static VkDescriptorSet targets[TILES], shown[TILES];
static KitBuffer words[3], host, staging, copied, source, computed, sizes, record_source, record, lengthy, of_linked;

static VkRayTracingPipelineCreateInfoKHR pipeline_info(uint32_t first, uint32_t count, VkPipelineCreateFlags flags)
{
    static const VkRayTracingPipelineInterfaceCreateInfoKHR interface = {
        VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_INTERFACE_CREATE_INFO_KHR, NULL, 16, 8};
    return (VkRayTracingPipelineCreateInfoKHR){.sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
                                               .flags = flags,
                                               .stageCount = count,
                                               .pStages = stages + first,
                                               .groupCount = count,
                                               .pGroups = groups,
                                               .maxPipelineRayRecursionDepth = 1,
                                               .pLibraryInterface = &interface,
                                               .layout = layout};
}

static void create_pipelines(void)
{
    static const float green = 0.75F;
    static const VkSpecializationMapEntry entry = {0, 0, sizeof green};
    static const VkSpecializationInfo constants = {1, &entry, sizeof green, &green};
    stages[RAYGEN] = kit_stage(VK_SHADER_STAGE_RAYGEN_BIT_KHR, "calls.rgen");
    stages[COLOUR] = kit_stage(VK_SHADER_STAGE_CALLABLE_BIT_KHR, "colour.rcall");
    stages[POINTER] = kit_stage(VK_SHADER_STAGE_CALLABLE_BIT_KHR, "pointer.rcall");
    stages[PLAIN] = kit_stage(VK_SHADER_STAGE_CALLABLE_BIT_KHR, "plain.rcall");
    stages[PLAIN].pSpecializationInfo = &constants;
    for (uint32_t i = 0; i < GROUPS; i++)
        groups[i] =
            (VkRayTracingShaderGroupCreateInfoKHR){.sType = VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
                                                   .generalShader = i,
                                                   .closestHitShader = VK_SHADER_UNUSED_KHR,
                                                   .anyHitShader = VK_SHADER_UNUSED_KHR,
                                                   .intersectionShader = VK_SHADER_UNUSED_KHR};
    VkRayTracingPipelineCreateInfoKHR infos[] = {pipeline_info(COLOUR, 2, VK_PIPELINE_CREATE_LIBRARY_BIT_KHR),
                                                 pipeline_info(PLAIN, 1, VK_PIPELINE_CREATE_LIBRARY_BIT_KHR),
                                                 pipeline_info(RAYGEN, GROUPS, 0)};
    VkPipeline made[KIT_COUNT(infos)];
    KIT_VK(KIT_LOAD(vkCreateRayTracingPipelinesKHR)(kit.device, NULL, NULL, KIT_COUNT(infos), infos, NULL, made));
    for (size_t i = 0; i < KIT_COUNT(made); i++)
        kit_keep((KitDestroyer)vkDestroyPipeline, made[i]);
    memcpy((void *)libraries, (void *)made, sizeof libraries);
    whole = made[2];
}

/* Its groups have the same numbers as those of `whole`. */
static VkPipeline link_libraries(void)
{
    VkDynamicState stack = VK_DYNAMIC_STATE_RAY_TRACING_PIPELINE_STACK_SIZE_KHR;
    VkRayTracingPipelineCreateInfoKHR info = pipeline_info(RAYGEN, 1, 0);
    info.pLibraryInfo = &(VkPipelineLibraryCreateInfoKHR){VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR, NULL,
                                                          KIT_COUNT(libraries), libraries};
    info.pDynamicState =
        &(VkPipelineDynamicStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, NULL, 0, 1, &stack};
    VkDeferredOperationKHR operation;
    VkPipeline made;
    KIT_VK(KIT_LOAD(vkCreateDeferredOperationKHR)(kit.device, NULL, &operation));
    VkResult result = KIT_LOAD(vkCreateRayTracingPipelinesKHR)(kit.device, operation, NULL, 1, &info, NULL, &made);
    if (result == VK_OPERATION_DEFERRED_KHR)
        KIT_VK(KIT_LOAD(vkDeferredOperationJoinKHR)(kit.device, operation));
    KIT_CHECK(result >= 0);
    KIT_VK(KIT_LOAD(vkGetDeferredOperationResultKHR)(kit.device, operation));
    KIT_LOAD(vkDestroyDeferredOperationKHR)(kit.device, operation, NULL);
    return kit_keep((KitDestroyer)vkDestroyPipeline, made);
}

static void write_record(void *table, uint32_t index, VkPipeline pipeline, uint32_t group, uint32_t seed)
{
    uint8_t *handle = memset((uint8_t *)table + (size_t)index * STRIDE, GARBAGE, STRIDE);
    uint8_t *data = handle + limits.shaderGroupHandleSize;
    if (group != NO_GROUP)
        KIT_VK(KIT_LOAD(vkGetRayTracingShaderGroupHandlesKHR)(kit.device, pipeline, group, 1, MOST_HANDLE, handle));
    if (group == RAYGEN)
        memcpy(data, &(float){(float)seed / 16}, sizeof(float));
    else if (group == COLOUR)
        memcpy(data, &(uint32_t){0x1f2b37U * (seed + 1)}, sizeof(uint32_t));
    else if (group == POINTER)
        memcpy(data, &(VkDeviceAddress){kit_address(words[seed % KIT_COUNT(words)].buffer, 8)}, sizeof(uint64_t));
}

/* The ray generation record, three to call, and one that nothing uses. */
enum { RECORDS = 5, TABLE_SIZE = RECORDS * STRIDE };

static void write_table(void *table, VkPipeline pipeline, uint32_t seed)
{
    write_record(table, 0, pipeline, RAYGEN, seed);
    for (uint32_t i = 0; i < 3; i++)
        write_record(table, 1 + i, pipeline, COLOUR + (seed + i) % 3, seed);
    write_record(table, RECORDS - 1, pipeline, NO_GROUP, 0);
}

/* What a copy or a shader reads goes into the project whole, so it has no garbage. */
static void write_clean_table(uint32_t *table, uint32_t seed)
{
    write_table(table, whole, seed);
    for (size_t i = 0; i < TABLE_SIZE / sizeof *table; i++)
        table[i] = table[i] == GARBAGE * 0x01010101U ? 0 : table[i];
}

static KitBuffer new_table(KitMemory kind, VkDeviceSize size)
{
    return kit_buffer_in(kind, size,
                         VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
                             VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
                         0);
}

static void setup(void)
{
    vkGetPhysicalDeviceProperties2(
        kit.physical,
        &(VkPhysicalDeviceProperties2){.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &limits});
    layout = kit_pipeline_layout(kit_storage_layout());
    for (int i = 0; i < TILES; i++)
        shown[i] = kit_storage_image(&targets[i]).set;
    create_pipelines();
    for (size_t i = 0; i < KIT_COUNT(words); i++)
        words[i] = kit_buffer(KIT_BYTES, VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT, i);
    host = new_table(KIT_UNCACHED, TABLE_SIZE);
    of_linked = new_table(KIT_NOT_COHERENT, TABLE_SIZE);
    copied = new_table(KIT_VIDEO, TABLE_SIZE);
    computed = new_table(KIT_VIDEO, TABLE_SIZE);
    staging = kit_buffer(TABLE_SIZE, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, 0);
    source = kit_buffer(TABLE_SIZE, 0, 0);
    record = new_table(KIT_VIDEO, sizeof(VkTraceRaysIndirectCommand2KHR));
    record_source = kit_buffer(sizeof(VkTraceRaysIndirectCommand2KHR), 0, 0);
    sizes = new_table(KIT_MAPPED_VIDEO, sizeof(VkTraceRaysIndirectCommandKHR));
    memcpy(sizes.words, &(VkTraceRaysIndirectCommandKHR){KIT_TILE, KIT_TILE, 1}, sizeof(VkTraceRaysIndirectCommandKHR));
    write_table(host.words, whole, 0);

    lengthy = new_table(KIT_CACHED, (VkDeviceSize)LONG_COUNT * STRIDE);
    write_record(lengthy.words, 0, whole, COLOUR, 0);
    for (size_t i = 1; i < LONG_COUNT; i++) {
        uint32_t *own = memcpy((uint8_t *)lengthy.words + i * STRIDE, lengthy.words, STRIDE);
        own[limits.shaderGroupHandleSize / sizeof *own] = 0x1f2b37U * i;
    }
    write_record(lengthy.words, LONG_COUNT / KIT_TILE, whole, POINTER, 0);
}

static Records raygen_in(KitBuffer table)
{
    return (Records){kit_address(table.buffer, 0), STRIDE, STRIDE};
}

static Records callables_in(KitBuffer table)
{
    return (Records){kit_address(table.buffer, STRIDE), STRIDE, TABLE_SIZE - STRIDE};
}

static void aim(VkCommandBuffer commands, int tile, uint32_t count, uint32_t step)
{
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, layout, 0, 1, &targets[tile], 0, NULL);
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_ALL, 0, 2 * sizeof count, (uint32_t[]){count, step});
}

static void trace(VkCommandBuffer commands, Records raygen, Records callables)
{
    KIT_LOAD(vkCmdTraceRaysKHR)(commands, &raygen, &NONE, &NONE, &callables, KIT_TILE, KIT_TILE, 1);
    kit_barrier(commands);
}

static void trace_table(VkCommandBuffer commands, int tile, KitBuffer table)
{
    aim(commands, tile, 3, 1);
    trace(commands, raygen_in(table), callables_in(table));
}

static void trace_host_tables(VkCommandBuffer commands)
{
    Records raygen = raygen_in(host), callables = callables_in(host);
    trace_table(commands, HOST, host);
    aim(commands, INDIRECT, 2, 2);
    KIT_LOAD(vkCmdTraceRaysIndirectKHR)(commands, &raygen, &NONE, &NONE, &callables, kit_address(sizes.buffer, 0));
    aim(commands, REPEATED, KIT_TILE, 1);
    trace(commands, raygen, (Records){callables.deviceAddress + STRIDE, 0, STRIDE});
    aim(commands, LONG, KIT_TILE, LONG_COUNT / KIT_TILE);
    trace(commands, raygen, (Records){kit_address(lengthy.buffer, 0), STRIDE, (VkDeviceSize)LONG_COUNT * STRIDE});
}

static void trace_device_tables(VkCommandBuffer commands, uint32_t frame)
{
    write_clean_table(staging.words, frame);
    vkCmdCopyBuffer(commands, staging.buffer, copied.buffer, 1, &(VkBufferCopy){.size = TABLE_SIZE});
    kit_barrier(commands);
    trace_table(commands, COPIED, copied);

    uint32_t update[TABLE_SIZE / sizeof(uint32_t)];
    write_clean_table(update, frame + 1);
    vkCmdUpdateBuffer(commands, copied.buffer, 0, sizeof update - STRIDE, update);
    kit_barrier(commands);
    trace_table(commands, UPDATED, copied);

    write_clean_table(source.words, frame + 2);
    kit_gather(commands, source.set, computed.set, TABLE_SIZE / sizeof(uint32_t));
    trace_table(commands, COMPUTED, computed);
    if (kit_variant("rewritten"))
        kit_gather(commands, staging.set, computed.set, TABLE_SIZE / sizeof(uint32_t));
}

/* A shader writes the record, whose callable region begins at another place in each frame. */
static void trace_from_record(VkCommandBuffer commands, uint32_t frame)
{
    Records raygen = raygen_in(host),
            callables = {kit_address(host.buffer, (1 + frame % 2) * STRIDE), STRIDE, 2 * STRIDE};
    VkTraceRaysIndirectCommand2KHR all = {.raygenShaderRecordAddress = raygen.deviceAddress,
                                          .raygenShaderRecordSize = raygen.size,
                                          .callableShaderBindingTableAddress = callables.deviceAddress,
                                          .callableShaderBindingTableSize = callables.size,
                                          .callableShaderBindingTableStride = callables.stride,
                                          .width = KIT_TILE,
                                          .height = KIT_TILE,
                                          .depth = 1};
    memcpy(record_source.words, &all, sizeof all);
    kit_gather(commands, record_source.set, record.set, sizeof all / sizeof(uint32_t));
    aim(commands, IN_RECORD, 2, 1);
    if (maintenance.rayTracingPipelineTraceRaysIndirect2)
        KIT_LOAD(vkCmdTraceRaysIndirect2KHR)(commands, kit_address(record.buffer, 0));
    else
        trace(commands, raygen, callables);
}

static void trace_linked(VkCommandBuffer commands, uint32_t frame)
{
    if (linked)
        kit_destroy(linked);
    linked = link_libraries();
    write_table(of_linked.words, linked, frame);
    /* One handle comes from its library. */
    void *plain = (uint8_t *)of_linked.words + (size_t)(1 + (5 - frame % 3) % 3) * STRIDE;
    KIT_VK(KIT_LOAD(vkGetRayTracingShaderGroupHandlesKHR)(kit.device, libraries[1], 0, 1, MOST_HANDLE, plain));
    kit_flush(of_linked.memory);
    VkDeviceSize most = 0;
    for (uint32_t group = 0; group < GROUPS; group++) {
        VkDeviceSize size = KIT_LOAD(vkGetRayTracingShaderGroupStackSizeKHR)(kit.device, linked, group,
                                                                             VK_SHADER_GROUP_SHADER_GENERAL_KHR);
        most = size > most ? size : most;
    }
    KIT_LOAD(vkCmdSetRayTracingPipelineStackSizeKHR)(commands, (uint32_t)(CALLABLE_DEPTH * most));
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, linked);
    trace_table(commands, LINKED, of_linked);
}

static void prepare(VkCommandBuffer commands, int frame)
{
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, whole);
    trace_host_tables(commands);
    trace_device_tables(commands, frame);
    trace_from_record(commands, frame);
    trace_linked(commands, frame);
}

static void draw(VkCommandBuffer commands, int frame)
{
    (void)frame;
    for (int i = 0; i < TILES; i++)
        kit_show_image(commands, i, shown[i], 0);
}

KIT_VULKAN_CASE(.extensions = KIT_LIST("VK_KHR_ray_tracing_pipeline", "VK_KHR_ray_tracing_maintenance1",
                                       "VK_KHR_acceleration_structure", "VK_KHR_deferred_host_operations",
                                       "VK_KHR_pipeline_library", "VK_EXT_pipeline_library_group_handles"),
                .features = &features, .setup = setup, .prepare = prepare, .draw = draw)
