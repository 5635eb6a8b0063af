#include "capture/vulkan/objects/frame.h"

#include "capture/vulkan/base/payload.h"
#include "common/model/vulkan_measures.h"

#include <stdio.h>
#include <string.h>

_Atomic uint64_t frame_start;

static char unknown_commands[512];

CallTag frame_tag(const LayerObject *owner, Phase phase)
{
    if (!owner || phase == PHASE_FRAME)
        return (CallTag){.phase = phase};
    return (CallTag){.owner = owner->id, .owner_class = (uint16_t)(owner->class_index + 1), .phase = phase};
}

void frame_record(LayerDevice *device, CallTag tag, uint32_t command, const void *args)
{
    Writer writer = payload_writer(device);
    writer.skip_outputs = tag.flags & CALL_ATTEMPT;
    record_encode(&writer, COMMAND(command), args);
    if (writer.failed) {
        spool_abandon("memory ran out; try again with more");
    } else {
        payload_link(COMMAND(command), writer.bytes, objects_rename, device);
        spool_payload(&vulkan_api, tag, command, writer.bytes, writer.size);
    }
    record_writer_finish(&writer);
}

void frame_record_ids(CallTag tag, uint32_t command, const void *args)
{
    spool_call(&(SpoolCodec){&vulkan_api, vulkan_measures}, tag, command, args, NULL);
}

void frame_note(const LayerObject *object, uint32_t command, const void *args)
{
    frame_record_ids(frame_tag(object, PHASE_STATE), command, args);
}

void frame_note_change(const LayerObject *object, Phase phase)
{
    if (!frame_has_made(object))
        frame_note(object, CMD_note_change, &(note_change_args){phase});
}

uint64_t frame_reserve_data(uint64_t size)
{
    static uint64_t next = UINT64_C(1) << 48;
    /* The gap keeps a word that lies in two calls' data from seeming to lie in one. */
    uint64_t position = next;
    next += size + sizeof(VkDeviceAddress);
    return position;
}

void frame_note_data(const LayerObject *owner, uint64_t position)
{
    frame_note(owner, CMD_note_data, &(note_data_args){position});
}

uint64_t frame_number_data(const LayerObject *owner, uint64_t size)
{
    uint64_t position = frame_reserve_data(size);
    frame_note_data(owner, position);
    return position;
}

void frame_report_unsupported(uint32_t command)
{
    const Command *model = COMMAND(command);
    if (frame_is_open())
        spool_warn(&vulkan_api, WARNING_UNSUPPORTED_CALL, "%s (%s) is left out: %s", model->name, model->provided_by,
                   model->reason);
}

void frame_append(Writer *list, const void *item, size_t size)
{
    void *room = record_writer_extend(list, size);
    if (room)
        memcpy(room, item, size);
    else
        spool_abandon("memory ran out; try again with more");
}

void frame_record_if_open(LayerDevice *device, uint32_t command, const void *args)
{
    if (!frame_is_open())
        return;
    objects_lock();
    if (frame_is_open())
        frame_record(device, frame_tag(NULL, PHASE_FRAME), command, args);
    objects_unlock();
}

void frame_record_attempt(const LayerCall *call)
{
    if (!frame_is_open())
        return;
    objects_lock();
    frame_record(call->device, (CallTag){.phase = PHASE_FRAME, .flags = CALL_ATTEMPT}, call->command, call->args);
    objects_unlock();
}

void frame_note_unknown_command(const char *name)
{
    objects_lock();
    size_t used = strlen(unknown_commands);
    if (!strstr(unknown_commands, name))
        snprintf(unknown_commands + used, sizeof unknown_commands - used, "%s%s", used ? ", " : "", name);
    objects_unlock();
}

void frame_open(void)
{
    frame_start = objects_tick();
}

void frame_close(void)
{
    if (unknown_commands[0])
        spool_warn(&vulkan_api, WARNING_UNKNOWN_COMMAND,
                   "the program can call %s, which this build of frame2c does not know", unknown_commands);
    frame_start = 0;
}
