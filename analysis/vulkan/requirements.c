#include "analysis/vulkan/requirements.h"

#include "common/model/vulkan_model.h"

bool vulkan_requirements_is_needed(const Call *call, const DriverUses *uses)
{
    const Value *names = call_arg(call, FIELD_names);
    if (call->command != &vulkan_api.commands[CMD_require_extension] || names->kind != VALUE_STRING)
        return false;
    for (const Command *command = vulkan_api.commands; command < vulkan_api.commands + CMD_COUNT; command++)
        if (g_strcmp0(command->provided_by, names->text) == 0 && g_hash_table_contains(uses->commands, command))
            return true;
    return false;
}
