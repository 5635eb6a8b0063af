/* What an acceleration structure holds lies in its memory, so any handle that is made there finds it. */
// reject: empty_structure
#include "tests/vulkan/kit/structures.h"

#define GENERIC VK_ACCELERATION_STRUCTURE_TYPE_GENERIC_KHR

enum { ROOM = 1 << 16 };

static VkDescriptorSet sets[5];
static KitStructure leaf, rebuilt, moved;
static KitBuffer instances;
static KitBuild top = {.type = KIT_TOP};

static KitStructure another_handle(KitStructure structure, VkAccelerationStructureTypeKHR type)
{
    VkAccelerationStructureCreateInfoKHR info = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
                                                 .buffer = structure.storage.buffer,
                                                 .size = ROOM,
                                                 .type = type};
    structure.handle = kit_create((KitCreator)KIT_LOAD(vkCreateAccelerationStructureKHR),
                                  (KitDestroyer)KIT_LOAD(vkDestroyAccelerationStructureKHR), &info);
    return structure;
}

static KitStructure build_into(const KitBuild *build, KitStructure target)
{
    VkCommandBuffer commands = kit_start();
    kit_record_build(commands, build, VK_NULL_HANDLE, target);
    kit_run(commands);
    return target;
}

static KitStructure top_of(KitStructure bottom, uint32_t number)
{
    *(KitInstance *)instances.words = kit_instance(bottom, 0, 0, 1, number);
    return build_into(&top, kit_structure_as(&top, KIT_TOP, ROOM));
}

static KitStructure built_through_another(void)
{
    KitBuffer corners = kit_build_input(9 * sizeof(float), NULL);
    KitBuild build = {.type = KIT_BOTTOM};
    kit_add_triangles(&build, kit_address(corners.buffer, 0), 1);
    KitStructure first = kit_structure_as(&build, KIT_BOTTOM, ROOM);
    kit_triangle((float *)corners.words, 0);
    build_into(&build, first);
    kit_triangle((float *)corners.words, 6);
    kit_destroy(build_into(&build, another_handle(first, KIT_BOTTOM)).handle);
    return first;
}

static KitStructure in_another_buffer(KitStructure structure)
{
    kit_destroy(structure.handle);
    kit_destroy(structure.storage.buffer);
    structure.storage.buffer = KIT_CREATE(Buffer, .size = ROOM,
                                          .usage = VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR |
                                                   VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT);
    KIT_VK(vkBindBufferMemory(kit.device, structure.storage.buffer, structure.storage.memory, 0));
    return another_handle(structure, KIT_TOP);
}

static void setup(void)
{
    leaf = kit_bottom_level(1);
    instances = kit_build_input(sizeof(KitInstance), NULL);
    kit_add_instances(&top, kit_address(instances.buffer, 0), 1);
    KitStructure remade = top_of(leaf, 1), unnamed = kit_bottom_level(3);
    kit_destroy(remade.handle);
    sets[0] = kit_structure_set(another_handle(remade, KIT_TOP).handle);
    sets[1] = kit_structure_set(top_of(built_through_another(), 2).handle);
    sets[2] = kit_structure_set(top_of(unnamed, 3).handle);
    kit_destroy(unnamed.handle);
    sets[3] = kit_structure_set((rebuilt = top_of(leaf, 4)).handle);
    sets[4] = kit_structure_set((moved = top_of(leaf, 5)).handle);
}

static void prepare(VkCommandBuffer commands, int frame)
{
    static KitStructure passing;
    KIT_VK(vkQueueWaitIdle(kit.queue));
    if (passing.handle)
        kit_destroy(passing.handle);
    passing = another_handle(rebuilt, GENERIC);
    *(KitInstance *)instances.words = kit_instance(leaf, (float)(frame % 4) / 8, 0, 0.6F, frame);
    kit_record_build(commands, &top, VK_NULL_HANDLE, passing);
    moved = in_another_buffer(moved);
    kit_write_structure(sets[4], 0, 0, moved.handle);
}

static void draw(VkCommandBuffer commands, int frame)
{
    (void)frame;
    for (size_t i = 0; i < KIT_COUNT(sets); i++)
        kit_show_structure(commands, i, sets[i]);
}

KIT_VULKAN_CASE(.extensions = KIT_LIST(KIT_QUERY_EXTENSIONS), .features = kit_query_features(), .setup = setup,
                .prepare = prepare, .draw = draw)
