#include "vulkan/shading/preprocess.h"

#include "vulkan/allocations.h"
#include "vulkan/records.h"

#ifdef HAS_vkCmdExecuteGeneratedCommandsEXT

enum { LEAST_ROOM = 1 << 16 };

/* A buffer, which the executions in one command buffer take parts of. */
typedef struct Room {
    struct Room *next;
    const HarnessDevice *device;
    VkCommandBuffer commands;
    uint32_t type; /* of its memory */
    VkDeviceAddress begin, free, end;
} Room;

static struct {
    PFN_vkCreateIndirectCommandsLayoutEXT create_layout;
    PFN_vkDestroyIndirectCommandsLayoutEXT destroy_layout;
    PFN_vkCreateIndirectExecutionSetEXT create_set;
    PFN_vkCmdExecuteGeneratedCommandsEXT execute;
    PFN_vkBeginCommandBuffer begin;
} next;

static Room *rooms;

static VkResult create_layout(VkDevice device, const VkIndirectCommandsLayoutCreateInfoEXT *info,
                              const VkAllocationCallbacks *allocator, VkIndirectCommandsLayoutEXT *made)
{
    commands_must_succeed(next.create_layout(device, info, allocator, made), "vkCreateIndirectCommandsLayoutEXT");
    records_add(VK_OBJECT_TYPE_INDIRECT_COMMANDS_LAYOUT_EXT, (uint64_t)*made, device, sizeof(HarnessRecord));
    return VK_SUCCESS;
}

static void destroy_layout(VkDevice device, VkIndirectCommandsLayoutEXT layout, const VkAllocationCallbacks *allocator)
{
    if (layout)
        records_remove(records_find(VK_OBJECT_TYPE_INDIRECT_COMMANDS_LAYOUT_EXT, (uint64_t)layout));
    next.destroy_layout(device, layout, allocator);
}

static VkResult create_set(VkDevice device, const VkIndirectExecutionSetCreateInfoEXT *info,
                           const VkAllocationCallbacks *allocator, VkIndirectExecutionSetEXT *made)
{
    commands_must_succeed(next.create_set(device, info, allocator, made), "vkCreateIndirectExecutionSetEXT");
    return VK_SUCCESS;
}

static void add_room(const HarnessDevice *device, VkCommandBuffer commands, VkDeviceSize size, uint32_t types)
{
    VkBufferUsageFlags2CreateInfoKHR usage = {.sType = VK_STRUCTURE_TYPE_BUFFER_USAGE_FLAGS_2_CREATE_INFO_KHR,
                                              .usage = VK_BUFFER_USAGE_2_PREPROCESS_BUFFER_BIT_EXT |
                                                       VK_BUFFER_USAGE_2_SHADER_DEVICE_ADDRESS_BIT_KHR};
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .pNext = &usage, .size = size};
    VkBuffer buffer;
    MUST(vkCreateBuffer(device->handle, &info, NULL, &buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device->handle, buffer, &needs);
    needs.memoryTypeBits &= types;
    allocations_allow_addresses();
    HarnessBacking backing = allocations_own(device, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, false);
    MUST(vkBindBufferMemory(device->handle, buffer, backing.memory, backing.offset));
    VkDeviceAddress address = address_of(buffer, 0);
    Room *room = harness_allocate(sizeof *room);
    *room = (Room){rooms, device, commands, backing.type, address, address, address + size};
    rooms = room;
}

static VkDeviceAddress take_room(const HarnessDevice *device, VkCommandBuffer commands, VkMemoryRequirements needs)
{
    VkDeviceSize alignment = needs.alignment ? needs.alignment : 1, had = 0;
    for (Room *room = rooms; room; room = room->next) {
        if (room->commands != commands || room->device != device || !(needs.memoryTypeBits >> room->type & 1))
            continue;
        VkDeviceAddress address = (room->free + alignment - 1) / alignment * alignment;
        had += room->end - room->begin;
        if (address + needs.size <= room->end) {
            room->free = address + needs.size;
            return address;
        }
    }
    VkDeviceSize size = needs.size + alignment, ample = had > LEAST_ROOM ? had : LEAST_ROOM;
    add_room(device, commands, size > ample ? size : ample, needs.memoryTypeBits);
    return take_room(device, commands, needs);
}

static void execute(VkCommandBuffer commands, VkBool32 is_preprocessed, const VkGeneratedCommandsInfoEXT *given)
{
    VkGeneratedCommandsInfoEXT info = *given;
    if (!info.preprocessAddress) {
        const HarnessRecord *layout =
            records_find(VK_OBJECT_TYPE_INDIRECT_COMMANDS_LAYOUT_EXT, (uint64_t)info.indirectCommandsLayout);
        VkGeneratedCommandsMemoryRequirementsInfoEXT question = {
            .sType = VK_STRUCTURE_TYPE_GENERATED_COMMANDS_MEMORY_REQUIREMENTS_INFO_EXT,
            .pNext = info.pNext,
            .indirectExecutionSet = info.indirectExecutionSet,
            .indirectCommandsLayout = info.indirectCommandsLayout,
            .maxSequenceCount = info.maxSequenceCount,
            .maxDrawCount = info.maxDrawCount,
        };
        VkMemoryRequirements2 needs = {.sType = VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2};
        vkGetGeneratedCommandsMemoryRequirementsEXT(layout->device->handle, &question, &needs);
        info.preprocessSize = needs.memoryRequirements.size;
        if (info.preprocessSize)
            info.preprocessAddress = take_room(layout->device, commands, needs.memoryRequirements);
    }
    next.execute(commands, is_preprocessed, &info);
}

static VkResult begin(VkCommandBuffer commands, const VkCommandBufferBeginInfo *info)
{
    for (Room *room = rooms; room; room = room->next)
        if (room->commands == commands)
            room->free = room->begin;
    return next.begin(commands, info);
}

void preprocess_track(void)
{
    INTERCEPT(vkCreateIndirectCommandsLayoutEXT, create_layout, next.create_layout);
    INTERCEPT(vkDestroyIndirectCommandsLayoutEXT, destroy_layout, next.destroy_layout);
    INTERCEPT(vkCreateIndirectExecutionSetEXT, create_set, next.create_set);
    INTERCEPT(vkCmdExecuteGeneratedCommandsEXT, execute, next.execute);
    INTERCEPT(vkBeginCommandBuffer, begin, next.begin);
}

#else

void preprocess_track(void)
{
}

#endif
