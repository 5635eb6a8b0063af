/* A capture's snapshot holds only what made each object and the state of its synchronization. Contents, layouts and
 * descriptors are read when a submission first reaches them (reach.c): nothing in the frame can have changed them by
 * then, and what the frame never uses is never read. */
#include "capture/vulkan/frame.h"

#include "capture/vulkan/contents.h"
#include "capture/vulkan/events.h"
#include "capture/vulkan/payload.h"
#include "capture/vulkan/recording.h"
#include "capture/vulkan/sync.h"
#include "capture/vulkan/transfer.h"
#include "common/model/vulkan_measures.h"

#include <stdio.h>
#include <string.h>

_Atomic uint64_t frame_start;

static char unknown_commands[512];

CallTag frame_tag(const Object *owner, Phase phase)
{
    if (!owner || phase == PHASE_FRAME)
        return (CallTag){.phase = phase};
    return (CallTag){.owner = owner->id, .owner_class = (uint16_t)(owner->class_index + 1), .phase = phase};
}

void frame_record(Device *device, CallTag tag, uint32_t command, const void *args)
{
    Writer writer = objects_writer(device);
    writer.skip_outputs = tag.flags & CALL_ATTEMPT;
    record_encode(&writer, COMMAND(command), args);
    if (writer.failed) {
        spool_abandon("memory ran out; try again with more");
    } else {
        payload_link(COMMAND(command), writer.bytes, objects_rename, device);
        spool_payload(&vulkan_api, tag, command, writer.bytes, writer.size);
    }
    writer_finish(&writer);
}

void frame_record_ids(CallTag tag, uint32_t command, const void *args)
{
    spool_call(&(SpoolCodec){&vulkan_api, vulkan_measures}, tag, command, args, NULL);
}

void frame_note(const Object *object, uint32_t command, const void *args)
{
    frame_record_ids(frame_tag(object, PHASE_STATE), command, args);
}

void frame_note_change(const Object *object, Phase phase)
{
    if (!frame_has_made(object))
        frame_note(object, CMD_note_change, &(note_change_args){phase});
}

void frame_report_unsupported(uint32_t command)
{
    const Command *model = COMMAND(command);
    if (frame_is_open())
        spool_warn(&vulkan_api, WARNING_UNSUPPORTED_CALL, "%s (%s) is left out: %s", model->name, model->provided_by,
                   model->reason);
}

void frame_record_attempt(const Invocation *call)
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

static const char *find_obstacle(void)
{
    bool stalled = false;
    objects_lock();
    size_t cursor = 0;
    for (Device *device; (device = layer_next_device(&cursor));)
        stalled |= sync_is_stalled(device);
    objects_unlock();
    return stalled ? "submitted work waits on an event or timeline semaphore that has yet to be signalled" : NULL;
}

static void begin(void)
{
    objects_lock();
    size_t cursor = 0;
    for (Device *device; (device = layer_next_device(&cursor));) {
        device->busy = true;
        if (!transfer_settle(device))
            spool_abandon("the work that was submitted before the frame did not finish; try another frame");
    }
    frame_start = objects_tick();
    recording_empty_cache();
    objects_snapshot();
    objects_unlock();
}

static void describe_driver(const Device *device)
{
    const VkPhysicalDeviceProperties *properties = &device->properties;
    char text[64];
    snprintf(text, sizeof text, "0x%04x", properties->vendorID);
    spool_note(&vulkan_api, "vendor", text);
    spool_note(&vulkan_api, "renderer", properties->deviceName);
    snprintf(text, sizeof text, "Vulkan %u.%u.%u", VK_API_VERSION_MAJOR(properties->apiVersion),
             VK_API_VERSION_MINOR(properties->apiVersion), VK_API_VERSION_PATCH(properties->apiVersion));
    spool_note(&vulkan_api, "version", text);
}

static void end(Boundary boundary)
{
    objects_lock();
    bool described = false;
    size_t cursor = 0;
    for (Device *device; (device = layer_next_device(&cursor));) {
        if (device->transfer && !described)
            describe_driver(device);
        described |= device->transfer != NULL;
        contents_end_frame(device, boundary != BOUNDARY_PRESENT);
        /* A replay would wait for ever. */
        if (events_any_awaited(device))
            spool_abandon("the frame's work waits for an event that is set only after the frame; try another frame");
        transfer_finish(device);
    }
    if (boundary != BOUNDARY_PRESENT && !contents_has_results())
        spool_warn(&vulkan_api, WARNING_NO_REFERENCE,
                   "the frame shows nothing, and writes nothing that can be compared");
    if (unknown_commands[0])
        spool_warn(&vulkan_api, WARNING_UNKNOWN_COMMAND,
                   "the program can call %s, which this build of frame2c does not know", unknown_commands);
    frame_start = 0;
    objects_unlock();
}

const Backend vulkan_backend = {.api = &vulkan_api, .obstacle = find_obstacle, .begin = begin, .end = end};
