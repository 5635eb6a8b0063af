#include "tests/vulkan/strict/generated.h"

#include "tests/vulkan/strict/memory.h"

#ifdef VK_EXT_device_generated_commands

#define NEXT(device, name) ((PFN_##name)(device)->look_up((device)->handle, #name))

enum { EXTRA_ROOM = 1024, ROOM_ALIGNMENT = 256 };

static void get_requirements(VkDevice handle, const VkGeneratedCommandsMemoryRequirementsInfoEXT *info,
                             VkMemoryRequirements2 *needs)
{
    NEXT((Device *)base_owner(handle), vkGetGeneratedCommandsMemoryRequirementsEXT)(handle, info, needs);
    needs->memoryRequirements.size += EXTRA_ROOM;
    needs->memoryRequirements.alignment = ROOM_ALIGNMENT;
    needs->memoryRequirements.memoryTypeBits = 1U << MEMORY_VIDEO;
}

static VkGeneratedCommandsInfoEXT translate(const Device *device, VkGeneratedCommandsInfoEXT info)
{
    VkGeneratedCommandsMemoryRequirementsInfoEXT question = {
        .sType = VK_STRUCTURE_TYPE_GENERATED_COMMANDS_MEMORY_REQUIREMENTS_INFO_EXT,
        .pNext = info.pNext,
        .indirectExecutionSet = info.indirectExecutionSet,
        .indirectCommandsLayout = info.indirectCommandsLayout,
        .maxSequenceCount = info.maxSequenceCount,
        .maxDrawCount = info.maxDrawCount};
    VkMemoryRequirements2 needs = {.sType = VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2};
    get_requirements(device->handle, &question, &needs);
    if (info.preprocessSize < needs.memoryRequirements.size)
        base_abort("generated commands have too little room for preprocessing");
    info.preprocessAddress += EXTRA_ROOM;
    info.preprocessSize -= EXTRA_ROOM;
    return info;
}

static void preprocess(VkCommandBuffer handle, const VkGeneratedCommandsInfoEXT *given, VkCommandBuffer state)
{
    const Device *device = base_owner(handle);
    VkGeneratedCommandsInfoEXT info = translate(device, *given);
    NEXT(device, vkCmdPreprocessGeneratedCommandsEXT)(handle, &info, state);
}

static void execute(VkCommandBuffer handle, VkBool32 is_preprocessed, const VkGeneratedCommandsInfoEXT *given)
{
    const Device *device = base_owner(handle);
    VkGeneratedCommandsInfoEXT info = translate(device, *given);
    NEXT(device, vkCmdExecuteGeneratedCommandsEXT)(handle, is_preprocessed, &info);
}

#endif

const Entry generated_entries[] = {
#ifdef VK_EXT_device_generated_commands
    ENTRY(GetGeneratedCommandsMemoryRequirementsEXT, get_requirements),
    ENTRY(CmdPreprocessGeneratedCommandsEXT, preprocess),
    ENTRY(CmdExecuteGeneratedCommandsEXT, execute),
#endif
    {0},
};
