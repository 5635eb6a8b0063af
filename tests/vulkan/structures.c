/* Acceleration structures that were built before the frame, from inputs that are gone or overwritten by then. */
// expect: blas_[0-9a-z_]+ = build_new_structure\(device_1
// expect: \.structure = blas_leaf,
// expect: stored_instances\(
// expect: empty_structure\(device_1\)
// expect: repeat_descriptor
// reject: blas_unused|blas_replaced|vkCreateAccelerationStructure|ACCELERATION_STRUCTURE_STORAGE|scratchData
#include "tests/vulkan/kit/structures.h"

#define UPDATES VK_BUILD_ACCELERATION_STRUCTURE_ALLOW_UPDATE_BIT_KHR

enum { CROWD = 18 * 18, SPARE_DESCRIPTORS = 20 };

static VkDescriptorSet sets[6], with_spares;
static KitStructure leaf, hollow, pushed;
static VkPipelineLayout push_layout, spares_layout;
static VkPipeline push_pipeline, spares_pipeline;
static VkDescriptorUpdateTemplate push_template;

static KitStructure named(KitStructure structure, const char *name)
{
    kit_name(VK_OBJECT_TYPE_ACCELERATION_STRUCTURE_KHR, structure.handle, name);
    return structure;
}

static KitStructure alone(KitStructure bottom)
{
    KitInstance instance = kit_instance(bottom, 0, 0, 1, 1);
    return kit_top_level(1, &instance);
}

typedef struct Mixture {
    float vertices[12][4];
    VkTransformMatrixKHR transforms[2];
    uint32_t wide[4];
    uint16_t narrow[8];
    VkAabbPositionsKHR boxes[4];
} Mixture;

static void add_indexed(KitBuild *build, VkDeviceAddress mixture, size_t indices, VkIndexType type,
                        VkAccelerationStructureBuildRangeInfoKHR range)
{
    VkAccelerationStructureGeometryTrianglesDataKHR *triangles = kit_add_triangles(build, mixture, 1);
    triangles->vertexStride = 4 * sizeof(float);
    triangles->maxVertex = 11;
    triangles->indexType = type;
    triangles->indexData.deviceAddress = mixture + indices;
    triangles->transformData.deviceAddress = range.transformOffset ? mixture + offsetof(Mixture, transforms) : 0;
    build->ranges[build->count - 1] = range;
}

/* Every kind of geometry and offset, in one call whose inputs a copy has just brought to video memory. */
static KitStructure make_mixture(void)
{
    Mixture data = {
        .transforms[1] = {{{0.5F, 0, 0, 0.4F}, {0, 0.5F, 0, 0}, {0, 0, 1, -0.6F}}},
        .wide = {0, 9, 10, 11},
        .narrow = {0, 0, 3, 1, 2},
        .boxes = {{0}, {-1, -1, 0, 0, 0, 1}, {0}, {0.2F, 0.2F, 0, 1, 1, 1}},
    };
    for (size_t i = 0; i < KIT_COUNT(data.vertices); i++) {
        float corners[9];
        unsigned triangle = i / 3;
        kit_triangle(corners, 3 * triangle);
        memcpy(data.vertices[i], corners + 3 * (i % 3), 3 * sizeof(float));
        data.vertices[i][2] -= 0.07F * (float)triangle;
    }
    KitBuffer input = kit_buffer_in(KIT_VIDEO, sizeof data,
                                    VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR |
                                        VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT,
                                    0);
    VkDeviceAddress address = kit_address(input.buffer, 0);
    KitBuild builds[] = {{.type = KIT_BOTTOM}, {.type = KIT_BOTTOM}, {.type = KIT_BOTTOM}};
    typedef VkAccelerationStructureBuildRangeInfoKHR Range;
    add_indexed(builds, address, offsetof(Mixture, narrow), VK_INDEX_TYPE_UINT16, (Range){1, 4, 5, 0});
    add_indexed(builds, address, offsetof(Mixture, wide), VK_INDEX_TYPE_UINT32, (Range){1, 4, 0, 48});
    add_indexed(builds, address, 0, VK_INDEX_TYPE_NONE_KHR, (Range){1, 16, 2, 0});
    kit_add_boxes(&builds[1], address + offsetof(Mixture, boxes), 2)->stride = 2 * sizeof(VkAabbPositionsKHR);
    builds[1].ranges->primitiveOffset = sizeof(VkAabbPositionsKHR);
    kit_add_triangles(&builds[2], address, 0);

    KitStructure bottoms[KIT_COUNT(builds)];
    VkAccelerationStructureBuildGeometryInfoKHR infos[KIT_COUNT(builds)];
    const Range *ranges[KIT_COUNT(builds)];
    for (size_t i = 0; i < KIT_COUNT(builds); i++) {
        bottoms[i] = kit_structure_as(&builds[i], VK_ACCELERATION_STRUCTURE_TYPE_GENERIC_KHR, 0);
        infos[i] = kit_build_info(&builds[i], VK_NULL_HANDLE, bottoms[i]);
        ranges[i] = builds[i].ranges;
    }
    infos->pGeometries = NULL;
    infos->ppGeometries = (const VkAccelerationStructureGeometryKHR *[]){builds->geometries, builds->geometries + 1,
                                                                         builds->geometries + 2};
    VkCommandBuffer commands = kit_start();
    vkCmdUpdateBuffer(commands, input.buffer, 0, sizeof data, &data);
    kit_barrier(commands);
    KIT_LOAD(vkCmdBuildAccelerationStructuresKHR)(commands, KIT_COUNT(infos), infos, ranges);
    kit_barrier(commands);
    vkCmdFillBuffer(commands, input.buffer, 0, VK_WHOLE_SIZE, 0);
    kit_run(commands);

    hollow = bottoms[2];
    KitInstance instances[] = {kit_instance(bottoms[0], 0, 0, 1, 1), kit_instance(bottoms[1], 0, 0, 1, 2),
                               kit_instance(leaf, 0, 0, 2, 3)};
    instances[2].mask = 0xf0;
    return kit_top_level(KIT_COUNT(instances), instances);
}

static KitStructure compact(const KitBuild *build, KitStructure source)
{
    const VkQueryType type = VK_QUERY_TYPE_ACCELERATION_STRUCTURE_COMPACTED_SIZE_KHR;
    VkQueryPool pool = KIT_CREATE(QueryPool, .queryType = type, .queryCount = 1);
    VkCommandBuffer commands = kit_start();
    vkCmdResetQueryPool(commands, pool, 0, 1);
    KIT_LOAD(vkCmdWriteAccelerationStructuresPropertiesKHR)(commands, 1, &source.handle, type, pool, 0);
    kit_run(commands);
    VkDeviceSize size;
    KIT_VK(vkGetQueryPoolResults(kit.device, pool, 0, 1, sizeof size, &size, sizeof size,
                                 VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT));
    KitStructure small = kit_structure_as(build, build->type, size);
    commands = kit_start();
    kit_record_copy(commands, source, small, VK_COPY_ACCELERATION_STRUCTURE_MODE_COMPACT_KHR);
    kit_run(commands);
    kit_structure_destroy(source);
    return small;
}

static void update(const KitBuild *build, KitStructure source, KitStructure target)
{
    VkCommandBuffer commands = kit_start();
    kit_record_build(commands, build, source.handle, target);
    kit_run(commands);
}

/* A bottom level is updated twice and compacted. An update of the top level puts it in the place of another. */
static KitStructure make_updated(void)
{
    KitBuffer input = kit_build_input(sizeof(KitInstance), NULL);
    KitBuild bottom = {KIT_BOTTOM, .flags = UPDATES | VK_BUILD_ACCELERATION_STRUCTURE_ALLOW_COMPACTION_BIT_KHR};
    kit_add_triangles(&bottom, kit_address(input.buffer, 0), 1);
    kit_triangle((float *)input.words, 0);
    KitStructure first = kit_build(&bottom), second = kit_structure(&bottom);
    kit_triangle((float *)input.words, 2);
    update(&bottom, first, second);
    kit_triangle((float *)input.words, 6);
    update(&bottom, second, second);
    KitStructure small = compact(&bottom, second);

    KitBuild top = {KIT_TOP, .flags = UPDATES};
    kit_add_instances(&top, kit_address(input.buffer, 0), 1);
    *(KitInstance *)input.words = kit_instance(named(first, "replaced"), 0, 0, 1, 1);
    KitStructure made = kit_build(&top);
    *(KitInstance *)input.words = kit_instance(small, 0.1F, 0, 0.9F, 2);
    update(&top, made, made);
    kit_buffer_destroy(input);
    return made;
}

/* The pointers lead into another buffer. The dispatch that follows the build must still run the program's pipeline. */
static KitStructure make_crowd(void)
{
    KitBuffer instances = kit_build_input(CROWD * sizeof(KitInstance), NULL);
    KitBuffer pointers = kit_build_input((2 + CROWD) * sizeof(VkDeviceAddress), NULL), words = kit_buffer(256, 0, 1);
    for (uint32_t i = 0; i < CROWD; i++) {
        uint32_t row = i / 18;
        ((KitInstance *)instances.words)[i] = kit_instance(leaf, (float)(i % 18) / 9 - 1, (float)row / 9 - 1, 0.05F, i);
        ((VkDeviceAddress *)pointers.words)[2 + i] =
            kit_address(instances.buffer, (CROWD - 1 - i) * sizeof(KitInstance));
    }
    KitBuild build = {.type = KIT_TOP};
    kit_add_instances(&build, kit_address(pointers.buffer, 0), CROWD)->arrayOfPointers = VK_TRUE;
    build.ranges->primitiveOffset = 2 * sizeof(VkDeviceAddress);
    KitStructure made = kit_structure(&build);
    VkCommandBuffer commands = kit_start();
    kit_bind_stir(commands, words.set);
    kit_record_build(commands, &build, VK_NULL_HANDLE, made);
    vkCmdDispatch(commands, 1, 1, 1);
    kit_barrier(commands);
    kit_run(commands);
    printf("%08x\n", words.words[0]);
    kit_buffer_destroy(instances);
    kit_buffer_destroy(pointers);
    return made;
}

/* The command buffer that built the clone's source runs again, with other vertices. */
static KitStructure make_clone(void)
{
    KitBuffer input = kit_build_input(9 * sizeof(float), NULL);
    KitBuild build = {.type = KIT_BOTTOM};
    kit_add_triangles(&build, kit_address(input.buffer, 0), 1);
    KitStructure source = kit_structure(&build), clone = kit_structure(&build);
    VkCommandBuffer again = kit_allocate_commands(kit.pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    kit_begin(again);
    kit_record_build(again, &build, VK_NULL_HANDLE, source);
    KIT_VK(vkEndCommandBuffer(again));
    for (unsigned round = 0; round < 2; round++) {
        kit_triangle((float *)input.words, 6 * round);
        kit_submit(again, VK_NULL_HANDLE, VK_NULL_HANDLE, VK_NULL_HANDLE);
        VkCommandBuffer commands = kit_start();
        if (round == 0)
            kit_record_copy(commands, source, clone, VK_COPY_ACCELERATION_STRUCTURE_MODE_CLONE_KHR);
        kit_run(commands);
    }
    return alone(clone);
}

static KitStructure make_empty(void)
{
    KitBuild build = {.type = KIT_TOP};
    kit_add_instances(&build, kit_address(kit_build_input(sizeof(KitInstance), NULL).buffer, 0), 0);
    return kit_build(&build);
}

static VkPipelineLayout layout_with(VkDescriptorSetLayoutCreateFlags flags, uint32_t count, VkDescriptorSetLayout *made)
{
    VkDescriptorSetLayoutBinding bindings[] = {
        {0, VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR, 1, VK_SHADER_STAGE_ALL, NULL},
        {1, VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR, SPARE_DESCRIPTORS, VK_SHADER_STAGE_ALL, NULL},
    };
    *made = KIT_CREATE(DescriptorSetLayout, .flags = flags, .bindingCount = count, .pBindings = bindings);
    return kit_pipeline_layout(*made);
}

static VkDescriptorUpdateTemplate template_for(VkDescriptorSetLayout layout, VkPipelineLayout pushed_to)
{
    VkDescriptorUpdateTemplateEntry entry = {0, 0, 1, VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR, 0, 0};
    return KIT_CREATE(DescriptorUpdateTemplate, .descriptorUpdateEntryCount = 1, .pDescriptorUpdateEntries = &entry,
                      .templateType = pushed_to ? VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_PUSH_DESCRIPTORS_KHR
                                                : VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_DESCRIPTOR_SET,
                      .descriptorSetLayout = layout, .pipelineLayout = pushed_to);
}

/* No shader uses the spare descriptors, whose structure has lost a bottom level. It also has an empty and an inactive
 * instance, which lavapipe cannot trace. */
static void make_set_with_spares(void)
{
    VkDescriptorSetLayout layout;
    spares_layout = layout_with(0, 2, &layout);
    spares_pipeline = kit_pipeline("ray_query.frag", spares_layout);
    VkDescriptorPoolSize size = {VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR, 1 + SPARE_DESCRIPTORS};
    VkDescriptorSetAllocateInfo info = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL,
        KIT_CREATE(DescriptorPool, .maxSets = 1, .poolSizeCount = 1, .pPoolSizes = &size), 1, &layout};
    KIT_VK(vkAllocateDescriptorSets(kit.device, &info, &with_spares));
    KitStructure gone = kit_bottom_level(1);
    KitStructure stale =
        kit_top_level(3, (KitInstance[]){kit_instance(gone, 0, 0, 1, 1), kit_instance(hollow, 0, 0, 1, 2),
                                         kit_instance((KitStructure){0}, 0, 0, 1, 3)});
    KitStructure used = alone(leaf);
    vkUpdateDescriptorSetWithTemplate(kit.device, with_spares, template_for(layout, VK_NULL_HANDLE), &used.handle);
    for (uint32_t i = 0; i < SPARE_DESCRIPTORS; i++)
        kit_write_structure(with_spares, 1, i, stale.handle);
    kit_structure_destroy(gone);
    named(kit_bottom_level(2), "unused");
}

static void setup(void)
{
    leaf = named(kit_bottom_level(4), "leaf");
    KitStructure tops[] = {kit_scene(0), make_mixture(), make_updated(), make_crowd(), make_clone(), make_empty()};
    for (size_t i = 0; i < KIT_COUNT(tops); i++)
        sets[i] = kit_structure_set(tops[i].handle);
    pushed = kit_scene(1);
    VkDescriptorSetLayout layout;
    push_layout = layout_with(VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR, 1, &layout);
    push_pipeline = kit_pipeline("ray_query.frag", push_layout);
    push_template = template_for(layout, push_layout);
    make_set_with_spares();
}

static void draw(VkCommandBuffer commands, int frame)
{
    int tile = 0;
    for (size_t i = 0; i < KIT_COUNT(sets); i++)
        kit_show_structure(commands, tile++, sets[i]);
    KIT_LOAD(vkCmdPushDescriptorSetWithTemplateKHR)(commands, push_template, push_layout, 0, &pushed.handle);
    kit_show(commands, tile++, push_pipeline, VK_NULL_HANDLE);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, spares_layout, 0, 1, &with_spares, 0, NULL);
    kit_show(commands, tile++, spares_pipeline, VK_NULL_HANDLE);
    kit_show_colour(commands, tile, frame);
}

KIT_VULKAN_CASE(.extensions = KIT_LIST(KIT_QUERY_EXTENSIONS, "VK_KHR_push_descriptor"),
                .features = kit_query_features(), .setup = setup, .draw = draw)
