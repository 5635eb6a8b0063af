/* A wait for an event must match the command that set it, and a replay lacks those of earlier frames; nor can the host
 * set a device-only event in their place. All of their work is done, though, so such a wait becomes the barrier that it
 * also is. Within a render pass, where it can change no layout and a barrier may not stand, it just goes. */
#include "serializer/vulkan/lowering.h"

static void note_setter(Capture *capture, const Call *call, Setter setter)
{
    facts_of(capture, value_object(call_arg(call, FIELD_event)))->setter = setter;
}

static Setter setter_of(Capture *capture, const Value *event)
{
    return facts_of(capture, value_object(event))->setter;
}

static bool any_set_by(Capture *capture, const Call *wait, Setter setter)
{
    const Value *events = call_arg(wait, FIELD_pEvents);
    for (uint32_t i = 0; i < list_length(events); i++)
        if (setter_of(capture, &events->items[i]) == setter)
            return true;
    return false;
}

static void add_barrier(Capture *capture, const Call *wait)
{
    Call *barrier = capture_new_call(capture, CMD_vkCmdPipelineBarrier, wait);
    for (uint32_t i = 0; i < barrier->command->parameter_count; i++) {
        const Value *given = call_arg(wait, barrier->command->arguments.fields[i].id);
        if (given)
            barrier->args[i] = *given;
    }
    g_ptr_array_add(capture->calls, barrier);
}

static void add_barrier2(Capture *capture, const Call *wait, const Value *dependency)
{
    uint32_t command =
        wait->command == wait->command->canonical ? CMD_vkCmdPipelineBarrier2 : CMD_vkCmdPipelineBarrier2KHR;
    Call *barrier = capture_new_call(capture, command, wait);
    barrier->args[0] = wait->args[0];
    Value *info = call_arg(barrier, FIELD_pDependencyInfo);
    *info = value_new_list(&capture->arena, dependency->type, 1);
    *info->items = *dependency;
    g_ptr_array_add(capture->calls, barrier);
}

/* Keeps the wait for the events that this frame sets, if there are any. */
static void trim_wait(Capture *capture, Call *wait, bool in_pass)
{
    Value *events = call_arg(wait, FIELD_pEvents), *dependencies = call_arg(wait, FIELD_pDependencyInfos);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < events->count; i++) {
        bool has_dependency = i < list_length(dependencies);
        if (setter_of(capture, &events->items[i]) != SETTER_EARLIER_FRAME) {
            if (has_dependency)
                dependencies->items[kept] = dependencies->items[i];
            events->items[kept++] = events->items[i];
        } else if (has_dependency && !in_pass) {
            add_barrier2(capture, wait, &dependencies->items[i]);
        }
    }
    events->count = kept;
    if (list_length(dependencies) > kept)
        dependencies->count = kept;
    value_set_bits(call_arg(wait, FIELD_eventCount), kept);
    if (kept)
        g_ptr_array_add(capture->calls, wait);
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
        if (call->tag.phase == PHASE_FRAME && list_length(call_arg(call, FIELD_pEvent)))
            facts_of(capture, value_object(call_arg(call, FIELD_pEvent)->items))->setter = SETTER_HOST;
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
        if (!waits || !any_set_by(capture, call, SETTER_EARLIER_FRAME))
            g_ptr_array_add(capture->calls, call);
        else if (command == CMD_vkCmdWaitEvents && !in_pass && !any_set_by(capture, call, SETTER_HOST))
            add_barrier(capture, call);
        else
            trim_wait(capture, call, in_pass);
    }
}
