#include "serializer/vulkan/events.h"

#include "serializer/object_table.h"
#include "serializer/vulkan/command.h"

/* Who has set an event. One that is not set counts as the host's, since only the host could end a wait for it. */
typedef enum Setter { SETTER_EARLIER_FRAME, SETTER_DEVICE, SETTER_HOST } Setter;

static Setter *setter_of(ObjectTable *setters, const Value *event)
{
    return object_table_at(setters, value_object(event));
}

static void note_setter(ObjectTable *setters, const Call *call, Setter setter)
{
    *setter_of(setters, call_arg(call, FIELD_event)) = setter;
}

static bool any_set_by(ObjectTable *setters, const Call *wait, Setter setter)
{
    const Value *events = call_arg(wait, FIELD_pEvents);
    for (uint32_t i = 0; i < value_length(events); i++)
        if (*setter_of(setters, &events->items[i]) == setter)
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
static void trim_wait(Capture *capture, ObjectTable *setters, Call *wait, bool in_pass)
{
    Value *events = call_arg(wait, FIELD_pEvents), *dependencies = call_arg(wait, FIELD_pDependencyInfos);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < events->count; i++) {
        bool has_dependency = i < value_length(dependencies);
        if (*setter_of(setters, &events->items[i]) != SETTER_EARLIER_FRAME) {
            if (has_dependency)
                dependencies->items[kept] = dependencies->items[i];
            events->items[kept++] = events->items[i];
        } else if (has_dependency && !in_pass) {
            add_barrier2(capture, wait, &dependencies->items[i]);
        }
    }
    events->count = kept;
    if (value_length(dependencies) > kept)
        dependencies->count = kept;
    value_set_bits(call_arg(wait, FIELD_eventCount), kept);
    if (kept)
        g_ptr_array_add(capture->calls, wait);
}

static void follow(ObjectTable *setters, const Call *call)
{
    switch (command_of(call)) {
    case CMD_vkCmdSetEvent:
    case CMD_vkCmdSetEvent2:
        note_setter(setters, call, SETTER_DEVICE);
        break;
    case CMD_vkSetEvent:
        note_setter(setters, call, call->tag.phase == PHASE_FRAME ? SETTER_HOST : SETTER_EARLIER_FRAME);
        break;
    case CMD_vkResetEvent:
    case CMD_vkCmdResetEvent:
    case CMD_vkCmdResetEvent2:
        note_setter(setters, call, SETTER_HOST);
        break;
    case CMD_vkCreateEvent:
        if (call->tag.phase == PHASE_FRAME && value_length(call_arg(call, FIELD_pEvent)))
            *setter_of(setters, call_arg(call, FIELD_pEvent)->items) = SETTER_HOST;
        break;
    default:
        break;
    }
}

void events_rewrite_waits(Capture *capture)
{
    g_autoptr(GPtrArray) calls = capture_restart_calls(capture);
    ObjectTable setters = OBJECT_TABLE(capture, Setter);
    bool in_pass = false;
    EACH (Call, call, calls) {
        follow(&setters, call);
        uint64_t traits = call->command->traits;
        in_pass = (in_pass || (traits & TRAIT_opens_render_pass)) && !(traits & TRAIT_closes_render_pass);
        uint32_t command = command_of(call);
        bool waits = command == CMD_vkCmdWaitEvents || command == CMD_vkCmdWaitEvents2;
        if (!waits || !any_set_by(&setters, call, SETTER_EARLIER_FRAME))
            g_ptr_array_add(capture->calls, call);
        else if (command == CMD_vkCmdWaitEvents && !in_pass && !any_set_by(&setters, call, SETTER_HOST))
            add_barrier(capture, call);
        else
            trim_wait(capture, &setters, call, in_pass);
    }
}
