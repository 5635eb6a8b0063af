#include "capture/gl/winsys/unread_commands.h"

#include "capture/core/spool_writer.h"
#include "capture/gl/driver/routes.h"

static bool is_read_back(const Command *command)
{
    return command->support == SUPPORT_IGNORABLE || (command->traits & (TRAIT_action | TRAIT_read_back));
}

void gl_unread_commands_report(void)
{
    for (uint32_t id = 0; id < CMD_COUNT; id++) {
        const Command *command = &gl_api.commands[id];
        if (gl_routes_was_called(id) && command->support == SUPPORT_UNSUPPORTED && !(command->traits & TRAIT_action))
            spool_warn(&gl_api, WARNING_STATE_NOT_READ, "%s was called before the frame, and %s", command->name,
                       command->reason);
        else if (gl_routes_was_called(id) && !is_read_back(command->canonical) &&
                 !model_attribute(command, ATTRIBUTE_last_by))
            spool_warn(&gl_api, WARNING_STATE_NOT_READ,
                       "%s was called before the frame, and what it set is not read back", command->name);
    }
}
