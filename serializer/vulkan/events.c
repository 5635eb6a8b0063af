/* A wait for an event must match the command that set it, and a replay lacks those of earlier frames. All of their work
 * is done, though, so such a wait becomes the barrier that it also is. */
#include "serializer/vulkan/lowering.h"

static void note_setter(Capture *capture, const Call *call, Setter setter)
{
    facts_of(capture, value_object(call_arg(call, "event")))->setter = setter;
}

static bool needs_only_barrier(Capture *capture, const Call *wait)
{
    const Value *events = call_arg(wait, "pEvents");
    bool earlier = false;
    for (uint32_t i = 0; i < list_length(events); i++) {
        Setter setter = facts_of(capture, value_object(&events->items[i]))->setter;
        if (setter == SETTER_HOST)
            return false;
        earlier |= setter == SETTER_EARLIER_FRAME;
    }
    return earlier;
}

static void add_barrier(Capture *capture, const Call *wait)
{
    Call *barrier = capture_new_call(capture, CMD_vkCmdPipelineBarrier, wait);
    for (uint32_t i = 0; i < barrier->command->parameter_count; i++) {
        const Value *given = call_arg(wait, barrier->command->arguments.fields[i].name);
        if (given)
            barrier->args[i] = *given;
    }
    g_ptr_array_add(capture->calls, barrier);
}

static void add_barriers2(Capture *capture, const Call *wait)
{
    const Value *infos = call_arg(wait, "pDependencyInfos");
    uint32_t command =
        wait->command == wait->command->canonical ? CMD_vkCmdPipelineBarrier2 : CMD_vkCmdPipelineBarrier2KHR;
    for (uint32_t i = 0; i < list_length(infos); i++) {
        Call *barrier = capture_new_call(capture, command, wait);
        barrier->args[0] = wait->args[0];
        Value *info = call_arg(barrier, "pDependencyInfo");
        *info = *infos;
        info->items += i;
        info->count = 1;
        g_ptr_array_add(capture->calls, barrier);
    }
}

static void follow(Capture *capture, const Call *call, bool *in_pass)
{
    switch (core_command(call)) {
    case CMD_vkCmdSetEvent:
    case CMD_vkCmdSetEvent2:
        note_setter(capture, call, SETTER_DEVICE);
        break;
    case CMD_vkSetEvent:
        note_setter(capture, call, call->tag.phase == PHASE_FRAME ? SETTER_HOST : SETTER_EARLIER_FRAME);
        break;
    case CMD_vkResetEvent:
    case CMD_vkCmdResetEvent:
    case CMD_vkCmdResetEvent2:
        note_setter(capture, call, SETTER_HOST);
        break;
    case CMD_vkCreateEvent:
        if (call->tag.phase == PHASE_FRAME && list_length(call_arg(call, "pEvent")))
            facts_of(capture, value_object(call_arg(call, "pEvent")->items))->setter = SETTER_HOST;
        break;
    case CMD_vkCmdBeginRenderPass:
    case CMD_vkCmdBeginRenderPass2:
    case CMD_vkCmdBeginRendering:
        *in_pass = true;
        break;
    case CMD_vkCmdEndRenderPass:
    case CMD_vkCmdEndRenderPass2:
    case CMD_vkCmdEndRendering:
        *in_pass = false;
        break;
    default:
        break;
    }
}

void vulkan_settle_events(Capture *capture)
{
    g_autoptr(GPtrArray) calls = g_steal_pointer(&capture->calls);
    capture->calls = g_ptr_array_sized_new(calls->len);
    bool in_pass = false;
    EACH (Call, call, calls) {
        follow(capture, call, &in_pass);
        uint32_t command = core_command(call);
        bool waits = command == CMD_vkCmdWaitEvents || command == CMD_vkCmdWaitEvents2;
        if (!waits || in_pass || !needs_only_barrier(capture, call))
            g_ptr_array_add(capture->calls, call);
        else if (command == CMD_vkCmdWaitEvents)
            add_barrier(capture, call);
        else
            add_barriers2(capture, call);
    }
}
