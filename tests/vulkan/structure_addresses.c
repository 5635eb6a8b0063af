/* A shader has its acceleration structures by address, in a constant and in a buffer. The frame shows nothing, and is
 * judged by what it writes: among that are addresses of structures and their sizes, which a replay has others of. */
// options: --frame-end submit
// frames: 8
// picture: none
// expect: map_structure_address\(tlas_
// expect: map_structure_address\(blas_
// reject: ACCELERATION_STRUCTURE_STORAGE
#include "tests/vulkan/kit/structures.h"

#define SIZE_QUERY VK_QUERY_TYPE_ACCELERATION_STRUCTURE_COMPACTED_SIZE_KHR

static KitStructure scene, leaf, top;
static KitBuild build = {KIT_TOP, .flags = VK_BUILD_ACCELERATION_STRUCTURE_ALLOW_COMPACTION_BIT_KHR};
static KitBuffer rays, instances;
static VkPipeline pipeline;
static VkQueryPool sizes;

static void setup(void)
{
    scene = kit_scene(2);
    leaf = kit_bottom_level(3);
    instances = kit_build_input(sizeof(KitInstance), NULL);
    kit_add_instances(&build, kit_address(instances.buffer, 0), 1);
    top = kit_structure(&build);
    rays = kit_buffer(256, VK_BUFFER_USAGE_TRANSFER_DST_BIT, 0);
    memcpy(rays.words, &top.address, sizeof top.address);
    pipeline = kit_compute_pipeline("ray_address.comp", kit.layout);
    sizes = KIT_CREATE(QueryPool, .queryType = SIZE_QUERY, .queryCount = 1);
}

static void compute(int frame)
{
    KitInstance instance = kit_instance(leaf, (float)(frame % 4) / 8, 0, 1, 0);
    VkCommandBuffer commands = kit_start();
    vkCmdUpdateBuffer(commands, instances.buffer, 0, sizeof instance, &instance);
    vkCmdResetQueryPool(commands, sizes, 0, 1);
    kit_barrier(commands);
    kit_record_build(commands, &build, VK_NULL_HANDLE, top);
    KIT_LOAD(vkCmdWriteAccelerationStructuresPropertiesKHR)(commands, 1, &top.handle, SIZE_QUERY, sizes, 0);
    vkCmdCopyQueryPoolResults(commands, sizes, 0, 1, rays.buffer, 200, 8,
                              VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
    kit_barrier(commands);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, kit.layout, 0, 1, &rays.set, 0, NULL);
    vkCmdPushConstants(commands, kit.layout, VK_SHADER_STAGE_ALL, 0, sizeof scene.address, &scene.address);
    vkCmdDispatch(commands, 1, 2, 1);
    kit_barrier(commands);
    kit_run(commands);
    printf("%08x %08x\n", rays.words[2 + 5], rays.words[2 + 16 + 9]);
}

KIT_VULKAN_CASE(.extensions = KIT_LIST(KIT_QUERY_EXTENSIONS), .features = kit_query_features(), .frames = 8,
                .setup = setup, .frame = compute)
