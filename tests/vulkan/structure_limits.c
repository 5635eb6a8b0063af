/* A structure that the program deserializes cannot be stored: the capture warns, and the replay finds nothing in it.
 * Beside it, a build waits for a signal that is submitted later, so it is the last to run though it was submitted
 * first. A new handle comes to a third structure only after the layer has forgotten that.
 */
// warnings: contents-not-read
// driver: strict
// picture: differs
// expect: empty_structure\(device_1\)
// expect: \.customIndex = 7,
// reject: \.customIndex = 8,
#include "tests/vulkan/kit/structures.h"

enum { SERIALIZED_ALIGNMENT = 256, ROOM = 1 << 16, MOST_KEPT = 4096 };

static VkDescriptorSet sets[3];

static KitStructure deserialized(void)
{
    KitStructure source = kit_bottom_level(1);
    KitBuild build = {.type = KIT_BOTTOM};
    kit_add_triangles(&build, 0, 1);
    KitStructure target = kit_structure_as(&build, KIT_BOTTOM, ROOM);
    VkDeviceAddress bytes = kit_address(kit_build_input(2 * ROOM, NULL).buffer, SERIALIZED_ALIGNMENT - 1);
    bytes -= bytes % SERIALIZED_ALIGNMENT;
    VkCopyAccelerationStructureToMemoryInfoKHR out = {
        .sType = VK_STRUCTURE_TYPE_COPY_ACCELERATION_STRUCTURE_TO_MEMORY_INFO_KHR,
        .src = source.handle,
        .dst.deviceAddress = bytes,
        .mode = VK_COPY_ACCELERATION_STRUCTURE_MODE_SERIALIZE_KHR};
    VkCopyMemoryToAccelerationStructureInfoKHR in = {
        .sType = VK_STRUCTURE_TYPE_COPY_MEMORY_TO_ACCELERATION_STRUCTURE_INFO_KHR,
        .src.deviceAddress = bytes,
        .dst = target.handle,
        .mode = VK_COPY_ACCELERATION_STRUCTURE_MODE_DESERIALIZE_KHR};
    VkCommandBuffer commands = kit_start();
    KIT_LOAD(vkCmdCopyAccelerationStructureToMemoryKHR)(commands, &out);
    kit_barrier(commands);
    KIT_LOAD(vkCmdCopyMemoryToAccelerationStructureKHR)(commands, &in);
    kit_barrier(commands);
    kit_run(commands);
    KitInstance instance = kit_instance(target, 0, 0, 1, 1);
    return kit_top_level(1, &instance);
}

static void submit_build(VkQueue queue, KitStructure *top, KitInstance instance, VkSemaphore timeline, uint64_t wait,
                         uint64_t signal)
{
    KitBuild build = {.type = KIT_TOP};
    kit_add_instances(&build, kit_address(kit_build_input(sizeof instance, &instance).buffer, 0), 1);
    if (!top->handle)
        *top = kit_structure(&build);
    VkCommandBuffer commands = kit_start();
    kit_record_build(commands, &build, VK_NULL_HANDLE, *top);
    KIT_VK(vkEndCommandBuffer(commands));
    VkTimelineSemaphoreSubmitInfo values = {
        VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO, NULL, 1, &wait, 1, &signal};
    VkSubmitInfo info = {VK_STRUCTURE_TYPE_SUBMIT_INFO,
                         &values,
                         1,
                         &timeline,
                         &(VkPipelineStageFlags){VK_PIPELINE_STAGE_ALL_COMMANDS_BIT},
                         1,
                         &commands,
                         1,
                         &timeline};
    KIT_VK(vkQueueSubmit(queue, 1, &info, VK_NULL_HANDLE));
}

/* With one queue, the builds can only run in the order of their submission. */
static KitStructure built_out_of_order(void)
{
    KitStructure leaf = kit_bottom_level(2), top = {0};
    VkSemaphore timeline = kit_timeline(0);
    bool has_two = kit.other_queue != kit.queue;
    if (has_two)
        submit_build(kit.other_queue, &top, kit_instance(leaf, 0, 0, 1, 7), timeline, 1, 2);
    submit_build(kit.queue, &top, kit_instance(leaf, 0, 0, 0.5F, 8), timeline, 0, 1);
    if (!has_two)
        submit_build(kit.queue, &top, kit_instance(leaf, 0, 0, 1, 7), timeline, 1, 2);
    KIT_VK(vkDeviceWaitIdle(kit.device));
    return top;
}

static VkAccelerationStructureKHR handle_at(KitStructure structure, VkDeviceSize offset)
{
    VkAccelerationStructureCreateInfoKHR info = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
                                                 .buffer = structure.storage.buffer,
                                                 .offset = offset,
                                                 .size = ROOM,
                                                 .type = KIT_TOP};
    return kit_create((KitCreator)KIT_LOAD(vkCreateAccelerationStructureKHR),
                      (KitDestroyer)KIT_LOAD(vkDestroyAccelerationStructureKHR), &info);
}

static VkAccelerationStructureKHR forgotten(void)
{
    KitInstance instance = kit_instance(kit_bottom_level(3), 0, 0, 1, 2);
    KitBuild build = {.type = KIT_TOP};
    kit_add_instances(&build, kit_address(kit_build_input(sizeof instance, &instance).buffer, 0), 1);
    KitStructure top = kit_structure_as(&build, KIT_TOP, 2 * ROOM + MOST_KEPT * SERIALIZED_ALIGNMENT);
    VkCommandBuffer commands = kit_start();
    kit_record_build(commands, &build, VK_NULL_HANDLE, top);
    kit_run(commands);
    kit_destroy(top.handle);
    for (VkDeviceSize i = 0; i < MOST_KEPT; i++)
        kit_destroy(handle_at(top, ROOM + i * SERIALIZED_ALIGNMENT));
    return handle_at(top, 0);
}

static void setup(void)
{
    sets[0] = kit_structure_set(deserialized().handle);
    sets[1] = kit_structure_set(built_out_of_order().handle);
    sets[2] = kit_structure_set(forgotten());
}

static void draw(VkCommandBuffer commands, int frame)
{
    kit_show_structure(commands, 0, sets[0]);
    kit_show_structure(commands, 1, sets[1]);
    kit_show_structure(commands, 2, sets[2]);
    kit_show_colour(commands, 3, frame);
}

KIT_VULKAN_CASE(.extensions = KIT_LIST(KIT_QUERY_EXTENSIONS), .features = kit_query_features(), .setup = setup,
                .draw = draw)
