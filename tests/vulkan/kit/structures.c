#include "tests/vulkan/kit/structures.h"

enum { MOST_SETS = 64, SCRATCH_ALIGNMENT = 256 };

void *kit_structure_features(void *next)
{
    static VkPhysicalDeviceAccelerationStructureFeaturesKHR features = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_FEATURES_KHR};
    features.pNext = next;
    return &features;
}

void *kit_query_features(void)
{
    static VkPhysicalDeviceRayQueryFeaturesKHR features = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_QUERY_FEATURES_KHR};
    return kit_structure_features(&features);
}

KitBuffer kit_build_input(VkDeviceSize size, const void *data)
{
    KitBuffer buffer = kit_buffer(size,
                                  VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR |
                                      VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
                                  0);
    if (data)
        memcpy(buffer.words, data, size);
    return buffer;
}

void kit_triangle(float corners[9], unsigned seed)
{
    float lean = (float)(seed % 7) / 4 - 0.75F, depth = (float)(seed % 5) / 8;
    memcpy(corners, (float[]){-0.9F, 0.8F, 0, 0.9F, 0.9F, depth, lean, -0.9F, 0.5F}, 9 * sizeof *corners);
}

KitInstance kit_instance(KitStructure bottom, float x, float y, float scale, uint32_t number)
{
    return (KitInstance){.transform = {{{scale, 0, 0, x}, {0, scale, 0, y}, {0, 0, 1, 0}}},
                         .instanceCustomIndex = number,
                         .mask = 0xff,
                         .flags = VK_GEOMETRY_INSTANCE_TRIANGLE_FACING_CULL_DISABLE_BIT_KHR,
                         .accelerationStructureReference = bottom.address};
}

static VkAccelerationStructureGeometryDataKHR *add_geometry(KitBuild *build, VkGeometryTypeKHR type, uint32_t count)
{
    KIT_CHECK(build->count < KIT_MOST_GEOMETRIES);
    build->ranges[build->count].primitiveCount = count;
    build->geometries[build->count] =
        (VkAccelerationStructureGeometryKHR){.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR,
                                             .geometryType = type,
                                             .flags = VK_GEOMETRY_OPAQUE_BIT_KHR};
    return &build->geometries[build->count++].geometry;
}

VkAccelerationStructureGeometryTrianglesDataKHR *kit_add_triangles(KitBuild *build, VkDeviceAddress vertices,
                                                                   uint32_t count)
{
    VkAccelerationStructureGeometryDataKHR *data = add_geometry(build, VK_GEOMETRY_TYPE_TRIANGLES_KHR, count);
    data->triangles = (VkAccelerationStructureGeometryTrianglesDataKHR){
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
        .vertexFormat = VK_FORMAT_R32G32B32_SFLOAT,
        .vertexData.deviceAddress = vertices,
        .vertexStride = 3 * sizeof(float),
        .maxVertex = count ? 3 * count - 1 : 0,
        .indexType = VK_INDEX_TYPE_NONE_KHR,
    };
    return &data->triangles;
}

VkAccelerationStructureGeometryAabbsDataKHR *kit_add_boxes(KitBuild *build, VkDeviceAddress boxes, uint32_t count)
{
    VkAccelerationStructureGeometryDataKHR *data = add_geometry(build, VK_GEOMETRY_TYPE_AABBS_KHR, count);
    data->aabbs = (VkAccelerationStructureGeometryAabbsDataKHR){
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_AABBS_DATA_KHR,
        .data.deviceAddress = boxes,
        .stride = sizeof(VkAabbPositionsKHR),
    };
    return &data->aabbs;
}

VkAccelerationStructureGeometryInstancesDataKHR *kit_add_instances(KitBuild *build, VkDeviceAddress instances,
                                                                   uint32_t count)
{
    VkAccelerationStructureGeometryDataKHR *data = add_geometry(build, VK_GEOMETRY_TYPE_INSTANCES_KHR, count);
    data->instances = (VkAccelerationStructureGeometryInstancesDataKHR){
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR,
        .data.deviceAddress = instances,
    };
    return &data->instances;
}

VkAccelerationStructureBuildGeometryInfoKHR kit_build_info(const KitBuild *build, VkAccelerationStructureKHR source,
                                                           KitStructure target)
{
    VkDeviceAddress scratch = target.handle ? kit_address(target.scratch.buffer, SCRATCH_ALIGNMENT - 1) : 0;
    return (VkAccelerationStructureBuildGeometryInfoKHR){
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
        .type = build->type,
        .flags = build->flags,
        .mode =
            source ? VK_BUILD_ACCELERATION_STRUCTURE_MODE_UPDATE_KHR : VK_BUILD_ACCELERATION_STRUCTURE_MODE_BUILD_KHR,
        .srcAccelerationStructure = source,
        .dstAccelerationStructure = target.handle,
        .geometryCount = build->count,
        .pGeometries = build->geometries,
        .scratchData.deviceAddress = scratch / SCRATCH_ALIGNMENT * SCRATCH_ALIGNMENT,
    };
}

/* In video memory, with no contents and no descriptor set. */
static KitBuffer create_room(VkDeviceSize size, VkBufferUsageFlags usage)
{
    KitBuffer made = {.buffer =
                          KIT_CREATE(Buffer, .size = size, .usage = usage | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT)};
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(kit.device, made.buffer, &needs);
    VkMemoryAllocateFlagsInfo addressed = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                           .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    made.memory = kit_allocate_in(KIT_VIDEO, needs.size, &addressed);
    KIT_VK(vkBindBufferMemory(kit.device, made.buffer, made.memory, 0));
    return made;
}

KitStructure kit_structure_as(const KitBuild *build, VkAccelerationStructureTypeKHR type, VkDeviceSize size)
{
    KitStructure made = {0};
    uint32_t counts[KIT_MOST_GEOMETRIES];
    for (uint32_t i = 0; i < KIT_MOST_GEOMETRIES; i++)
        counts[i] = build->ranges[i].primitiveCount;
    VkAccelerationStructureBuildGeometryInfoKHR question = kit_build_info(build, VK_NULL_HANDLE, made);
    VkAccelerationStructureBuildSizesInfoKHR sizes = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
    KIT_LOAD(vkGetAccelerationStructureBuildSizesKHR)
    (kit.device, VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &question, counts, &sizes);
    size = size ? size : sizes.accelerationStructureSize;
    made.storage = create_room(size, VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR);
    made.scratch = create_room(sizes.buildScratchSize + sizes.updateScratchSize + SCRATCH_ALIGNMENT,
                               VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    VkAccelerationStructureCreateInfoKHR info = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
                                                 .buffer = made.storage.buffer,
                                                 .size = size,
                                                 .type = type};
    made.handle = kit_create((KitCreator)KIT_LOAD(vkCreateAccelerationStructureKHR),
                             (KitDestroyer)KIT_LOAD(vkDestroyAccelerationStructureKHR), &info);
    made.address = KIT_LOAD(vkGetAccelerationStructureDeviceAddressKHR)(
        kit.device, &(VkAccelerationStructureDeviceAddressInfoKHR){
                        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR, NULL, made.handle});
    return made;
}

KitStructure kit_structure(const KitBuild *build)
{
    return kit_structure_as(build, build->type, 0);
}

void kit_structure_destroy(KitStructure structure)
{
    kit_destroy(structure.handle);
    kit_buffer_destroy(structure.storage);
    kit_buffer_destroy(structure.scratch);
}

void kit_record_build(VkCommandBuffer commands, const KitBuild *build, VkAccelerationStructureKHR source,
                      KitStructure target)
{
    VkAccelerationStructureBuildGeometryInfoKHR info = kit_build_info(build, source, target);
    const VkAccelerationStructureBuildRangeInfoKHR *ranges = build->ranges;
    KIT_LOAD(vkCmdBuildAccelerationStructuresKHR)(commands, 1, &info, &ranges);
    kit_barrier(commands);
}

void kit_record_copy(VkCommandBuffer commands, KitStructure source, KitStructure target,
                     VkCopyAccelerationStructureModeKHR mode)
{
    VkCopyAccelerationStructureInfoKHR info = {VK_STRUCTURE_TYPE_COPY_ACCELERATION_STRUCTURE_INFO_KHR, NULL,
                                               source.handle, target.handle, mode};
    KIT_LOAD(vkCmdCopyAccelerationStructureKHR)(commands, &info);
    kit_barrier(commands);
}

KitStructure kit_build(const KitBuild *build)
{
    KitStructure made = kit_structure(build);
    VkCommandBuffer commands = kit_start();
    kit_record_build(commands, build, VK_NULL_HANDLE, made);
    kit_run(commands);
    return made;
}

static KitStructure build_and_destroy(const KitBuild *build, KitBuffer input)
{
    KitStructure made = kit_build(build);
    kit_buffer_destroy(input);
    return made;
}

KitStructure kit_bottom_level(unsigned seed)
{
    float corners[9];
    kit_triangle(corners, seed);
    KitBuffer input = kit_build_input(sizeof corners, corners);
    KitBuild build = {.type = KIT_BOTTOM};
    kit_add_triangles(&build, kit_address(input.buffer, 0), 1);
    return build_and_destroy(&build, input);
}

KitStructure kit_top_level(uint32_t count, const KitInstance *instances)
{
    KitBuffer input = kit_build_input(count * sizeof *instances, instances);
    KitBuild build = {.type = KIT_TOP};
    kit_add_instances(&build, kit_address(input.buffer, 0), count);
    return build_and_destroy(&build, input);
}

KitStructure kit_scene(unsigned seed)
{
    KitBuffer input =
        kit_build_input(sizeof(VkAabbPositionsKHR), &(VkAabbPositionsKHR){-0.7F, -0.7F, 0, 0.7F, 0.7F, 1});
    KitBuild box = {.type = KIT_BOTTOM};
    kit_add_boxes(&box, kit_address(input.buffer, 0), 1);
    KitStructure bottoms[] = {kit_bottom_level(seed), kit_bottom_level(seed + 3), {0}, build_and_destroy(&box, input)};
    bottoms[2] = bottoms[0];
    KitInstance instances[KIT_COUNT(bottoms)];
    for (uint32_t i = 0; i < KIT_COUNT(instances); i++) {
        instances[i] = kit_instance(bottoms[i], i & 1 ? 0.5F : -0.5F, i & 2 ? 0.5F : -0.5F, 0.5F, i);
        instances[i].instanceShaderBindingTableRecordOffset = i;
    }
    return kit_top_level(KIT_COUNT(instances), instances);
}

void kit_write_structure(VkDescriptorSet set, uint32_t binding, uint32_t element, VkAccelerationStructureKHR structure)
{
    VkWriteDescriptorSetAccelerationStructureKHR structures = {
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR, NULL, 1, &structure};
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .pNext = &structures,
                                  .dstSet = set,
                                  .dstBinding = binding,
                                  .dstArrayElement = element,
                                  .descriptorCount = 1,
                                  .descriptorType = VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR};
    vkUpdateDescriptorSets(kit.device, 1, &write, 0, NULL);
}

VkDescriptorSetLayout kit_structure_layout(void)
{
    static VkDescriptorSetLayout layout;
    VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR, 1, VK_SHADER_STAGE_ALL,
                                            NULL};
    if (!layout)
        layout = KIT_CREATE(DescriptorSetLayout, .bindingCount = 1, .pBindings = &binding);
    return layout;
}

static VkPipelineLayout show_layout;
static VkPipeline show;

VkDescriptorSet kit_structure_set(VkAccelerationStructureKHR structure)
{
    static VkDescriptorPool pool;
    VkDescriptorSetLayout layout = kit_structure_layout();
    if (!pool) {
        VkDescriptorPoolSize size = {VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR, MOST_SETS};
        pool = KIT_CREATE(DescriptorPool, .maxSets = MOST_SETS, .poolSizeCount = 1, .pPoolSizes = &size);
    }
    VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL, pool, 1, &layout};
    VkDescriptorSet set;
    KIT_VK(vkAllocateDescriptorSets(kit.device, &info, &set));
    kit_write_structure(set, 0, 0, structure);
    return set;
}

void kit_show_structure(VkCommandBuffer commands, int tile, VkDescriptorSet set)
{
    if (!show) {
        show_layout = kit_pipeline_layout(kit_structure_layout());
        show = kit_pipeline("ray_query.frag", show_layout);
    }
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, show_layout, 0, 1, &set, 0, NULL);
    kit_show(commands, tile, show, VK_NULL_HANDLE);
}
