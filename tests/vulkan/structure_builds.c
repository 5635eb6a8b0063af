/* The frame builds, updates, copies, makes and destroys acceleration structures, from inputs that the device writes. */
// expect: vkCmdBuildAccelerationStructuresKHR\(cmd_
// expect: \.vertexData = \{\.deviceAddress = address_of\(buf_vertices, 0\)
// expect: instance_list\(device_1, 2
// reject: vkCreateAccelerationStructure|ACCELERATION_STRUCTURE_STORAGE|scratchData
#include "tests/vulkan/kit/structures.h"

#define UPDATES VK_BUILD_ACCELERATION_STRUCTURE_ALLOW_UPDATE_BIT_KHR

typedef struct Written {
    VkDeviceAddress addresses[2];
    KitInstance instances[2];
} Written;

/* A top level that is built in every frame. */
typedef struct Top {
    KitBuild build;
    KitBuffer input;
    KitStructure structure;
    VkDescriptorSet set;
} Top;

static KitBuffer vertices, staging;
static KitBuild bottom = {KIT_BOTTOM, .flags = UPDATES | VK_BUILD_ACCELERATION_STRUCTURE_ALLOW_COMPACTION_BIT_KHR};
static KitStructure leaf, moving, lagging, passing;
static Top staged, written, refitted, fresh;
static VkPipeline writer;
static VkCommandBuffer secondary, late;

static Top make_top(VkBuildAccelerationStructureFlagsKHR flags, KitBuffer input, size_t offset, uint32_t count)
{
    Top top = {{KIT_TOP, .flags = flags}, .input = input};
    kit_add_instances(&top.build, kit_address(input.buffer, 0), count);
    top.build.ranges->primitiveOffset = offset;
    top.structure = kit_structure(&top.build);
    top.set = kit_structure_set(top.structure.handle);
    return top;
}

static void record_once(void)
{
    secondary = kit_allocate_commands(kit.pool, VK_COMMAND_BUFFER_LEVEL_SECONDARY);
    VkCommandBufferInheritanceInfo nothing = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO};
    KIT_VK(vkBeginCommandBuffer(
        secondary, &(VkCommandBufferBeginInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, NULL, 0, &nothing}));
    kit_record_build(secondary, &refitted.build, refitted.structure.handle, refitted.structure);
    KIT_VK(vkEndCommandBuffer(secondary));

    /* The top level takes the copy as the frame before left it, and only then is the copy made again. */
    late = kit_allocate_commands(kit.pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    kit_begin(late);
    kit_record_copy(late, moving, lagging, VK_COPY_ACCELERATION_STRUCTURE_MODE_COMPACT_KHR);
    kit_record_build(late, &bottom, moving.handle, moving);
    KIT_VK(vkEndCommandBuffer(late));
}

static void setup(void)
{
    const VkBufferUsageFlags usage = VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR |
                                     VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    leaf = kit_bottom_level(1);
    vertices = kit_build_input(KIT_BYTES, NULL);
    kit_name(VK_OBJECT_TYPE_BUFFER, vertices.buffer, "vertices");
    kit_triangle((float *)vertices.words + 6, 0);
    memcpy(vertices.words + 64, (uint32_t[]){4, 3, 2}, 3 * sizeof(uint32_t));
    VkAccelerationStructureGeometryTrianglesDataKHR *triangles =
        kit_add_triangles(&bottom, kit_address(vertices.buffer, 0), 1);
    triangles->maxVertex = 15;
    triangles->indexType = VK_INDEX_TYPE_UINT32;
    triangles->indexData.deviceAddress = kit_address(vertices.buffer, 64 * sizeof(uint32_t));
    moving = kit_build(&bottom);
    lagging = kit_build(&bottom);

    staging = kit_buffer_in(KIT_UNCACHED, 2 * sizeof(KitInstance), VK_BUFFER_USAGE_TRANSFER_SRC_BIT, 0);
    staged = make_top(0, kit_buffer_in(KIT_VIDEO, 2 * sizeof(KitInstance), usage, 0), 0, 2);
    written = make_top(0, kit_build_input(sizeof(Written), &(Written){.addresses = {leaf.address, moving.address}}),
                       offsetof(Written, instances), 2);
    KitInstance first = kit_instance(leaf, 0, 0, 1, 0);
    refitted = make_top(UPDATES, kit_build_input(sizeof first, &first), 0, 1);
    fresh = make_top(0, kit_build_input(sizeof first, NULL), 0, 1);
    VkCommandBuffer commands = kit_start();
    kit_record_build(commands, &refitted.build, VK_NULL_HANDLE, refitted.structure);
    kit_run(commands);
    writer = kit_compute_pipeline("ray_instances.comp", kit.layout);
    record_once();
}

/* Only a barrier on its storage comes between this build and the draw. */
static void build_staged(VkCommandBuffer commands, int frame)
{
    ((KitInstance *)staging.words)[0] = kit_instance(lagging, -0.5F, 0, 0.5F, frame);
    ((KitInstance *)staging.words)[1] = kit_instance(moving, 0.5F, 0, 0.5F, 0);
    vkCmdCopyBuffer(commands, staging.buffer, staged.input.buffer, 1, &(VkBufferCopy){.size = 2 * sizeof(KitInstance)});
    VkBufferMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
                                     .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                     .dstAccessMask = VK_ACCESS_SHADER_READ_BIT,
                                     .buffer = staged.input.buffer,
                                     .size = VK_WHOLE_SIZE};
    const VkPipelineStageFlags build = VK_PIPELINE_STAGE_ACCELERATION_STRUCTURE_BUILD_BIT_KHR;
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, build, 0, 0, NULL, 1, &barrier, 0, NULL);
    VkAccelerationStructureBuildGeometryInfoKHR info = kit_build_info(&staged.build, VK_NULL_HANDLE, staged.structure);
    const VkAccelerationStructureBuildRangeInfoKHR *ranges = staged.build.ranges;
    KIT_LOAD(vkCmdBuildAccelerationStructuresKHR)(commands, 1, &info, &ranges);
    barrier.srcAccessMask = VK_ACCESS_ACCELERATION_STRUCTURE_WRITE_BIT_KHR;
    barrier.dstAccessMask = VK_ACCESS_ACCELERATION_STRUCTURE_READ_BIT_KHR;
    barrier.buffer = staged.structure.storage.buffer;
    vkCmdPipelineBarrier(commands, build, VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT, 0, 0, NULL, 1, &barrier, 0, NULL);
}

static void prepare(VkCommandBuffer commands, int frame)
{
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, writer);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, kit.layout, 0, 1, &written.input.set, 0, NULL);
    kit_push(commands, (float)(frame % 4) / 8, 0, 0, 0);
    vkCmdDispatch(commands, 2, 1, 1);
    kit_barrier(commands);
    kit_record_build(commands, &written.build, VK_NULL_HANDLE, written.structure);

    *(KitInstance *)refitted.input.words = kit_instance(leaf, (float)(frame % 4) / 8, 0, 0.7F, frame);
    vkCmdExecuteCommands(commands, 1, &secondary);

    KitBuild two = bottom;
    kit_add_triangles(&two, kit_address(vertices.buffer, 512), 1);
    float corners[9];
    kit_triangle(corners, frame + 3);
    corners[2] = corners[5] = corners[8] = -0.25F;
    vkCmdUpdateBuffer(commands, vertices.buffer, 512, sizeof corners, corners);
    kit_barrier(commands);
    passing = kit_structure(&two);
    kit_record_build(commands, &two, VK_NULL_HANDLE, passing);
    *(KitInstance *)fresh.input.words = kit_instance(passing, 0, 0, 1, 1);
    kit_record_build(commands, &fresh.build, VK_NULL_HANDLE, fresh.structure);
    build_staged(commands, frame);
}

static void draw(VkCommandBuffer commands, int frame)
{
    (void)frame;
    const Top *tops[] = {&staged, &written, &refitted, &fresh};
    for (size_t i = 0; i < KIT_COUNT(tops); i++)
        kit_show_structure(commands, i, tops[i]->set);
}

static void run_frame(int frame)
{
    KitWindow *window = &kit.window;
    kit_triangle((float *)vertices.words + 6, 2 * frame);
    kit_acquire(window);
    VkCommandBuffer commands = kit_allocate_commands(kit.pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    kit_begin(commands);
    kit_record(commands, frame);
    kit_barrier(commands);
    KIT_VK(vkEndCommandBuffer(commands));
    VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                           .waitSemaphoreCount = 1,
                           .pWaitSemaphores = &window->acquired,
                           .pWaitDstStageMask = &(VkPipelineStageFlags){VK_PIPELINE_STAGE_ALL_COMMANDS_BIT},
                           .commandBufferCount = 2,
                           .pCommandBuffers = (VkCommandBuffer[]){commands, late},
                           .signalSemaphoreCount = 1,
                           .pSignalSemaphores = &window->drawn};
    KIT_VK(vkQueueSubmit(kit.queue, 1, &submit, VK_NULL_HANDLE));
    KIT_VK(vkQueueWaitIdle(kit.queue));
    vkFreeCommandBuffers(kit.device, kit.pool, 1, &commands);
    kit_structure_destroy(passing);
    kit_present(window);
    KIT_VK(vkQueueWaitIdle(kit.queue));
}

KIT_VULKAN_CASE(.extensions = KIT_LIST(KIT_QUERY_EXTENSIONS), .features = kit_query_features(), .setup = setup,
                .prepare = prepare, .draw = draw, .frame = run_frame)
