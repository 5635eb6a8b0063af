#include "capture/vulkan/commands/transcript.h"

#include "capture/vulkan/base/payload.h"
#include "capture/vulkan/commands/offsets.h"
#include "capture/vulkan/commands/pipeline_layouts.h"
#include "capture/vulkan/commands/queries.h"
#include "capture/vulkan/objects/addresses.h"
#include "capture/vulkan/objects/frame.h"
#include "capture/vulkan/objects/updates.h"
#include "capture/vulkan/shading/execution_sets.h"

#include <string.h>

typedef struct Transcript {
    LayerObject own;
    CallTag tag;                     /* of the commands, whose context is 1 more than the queue's family */
    const LayerRecording *recording; /* whose command is being renamed */
    Writer copy;
} Transcript;

static Map positions; /* by the address of a RecordingEntry */

uint64_t transcript_number_data(const RecordingEntry *entry, size_t size)
{
    uint64_t position = (uintptr_t)map_get(&positions, (uintptr_t)entry);
    if (position)
        return position;
    position = frame_reserve_data(size);
    if (!map_put(&positions, (uintptr_t)entry, (void *)(uintptr_t)position))
        spool_abandon("memory ran out; try again with more");
    return position;
}

void transcript_forget_data(void)
{
    map_finish(&positions);
    offsets_forget();
}

static Transcript new_transcript(const LayerRecording *recording, uint64_t id, CallTag tag)
{
    return (Transcript){
        .own = {.id = id, .class_index = CLASS_VkCommandBuffer},
        .tag = tag,
        .copy = payload_writer(recording->device),
    };
}

static void rename_handle(uint64_t *handle, const Field *field, void *user)
{
    const Transcript *transcript = user;
    if (field->type == &vulkan_api.types[TYPE_VkCommandBuffer]) {
        *handle = transcript->own.id;
    } else if (field->type == &vulkan_api.types[TYPE_VkPipelineLayout]) {
        const LayerObject *layout = pipeline_layouts_find(transcript->recording, *handle);
        *handle = layout ? layout->id : 0;
    } else if (field->type == &vulkan_api.types[TYPE_VkDescriptorSet]) {
        /* A driver may read descriptors as it records, so a draft needs them too. */
        LayerSet *set = objects_find(transcript->recording->device, CLASS_VkDescriptorSet, *handle);
        if (set)
            updates_record_first(set);
        *handle = set ? set->object.id : 0;
    } else {
        LayerObject *object = objects_find(transcript->recording->device, objects_class_of(field), *handle);
        if (object && !(transcript->tag.flags & CALL_DRAFT))
            object->needed_by = transcript->own.id;
#ifdef VK_EXT_device_generated_commands
        if (objects_class_of(field) == CLASS_VkIndirectExecutionSetEXT)
            execution_sets_record_first((LayerExecutionSet *)object);
#endif
        *handle = object ? object->id : 0;
    }
}

static void write_entry(const LayerRecording *recording, RecordingEntry *entry, void *user)
{
    Transcript *transcript = user;
    if (entry->size == 0)
        return;
    transcript->copy.size = 0;
    void *copy = record_writer_extend(&transcript->copy, entry->size);
    if (!copy) {
        spool_abandon("memory ran out; try again with more");
        return;
    }
    transcript->recording = recording;
    payload_link(COMMAND(entry->command), memcpy(copy, entry + 1, entry->size), rename_handle, transcript);
    addresses_resolve_all(recording->device, entry->command, copy);
    uint64_t position = transcript->tag.flags & CALL_DRAFT ? 0 : (uintptr_t)map_get(&positions, (uintptr_t)entry);
    if (position)
        frame_note_data(NULL, position);
    spool_payload(&vulkan_api, transcript->tag, entry->command, copy, entry->size);
}

static void submit_entry(const LayerRecording *recording, RecordingEntry *entry, void *user)
{
    const Transcript *transcript = user;
    if (entry->size)
        offsets_record(transcript->tag, transcript->own.id);
    if (entry->size == 0)
        frame_report_unsupported(entry->command);
    else if (!queries_intercept(recording->device, entry->command, entry + 1, transcript->own.id))
        write_entry(recording, entry, user);
}

static void write_beginning(const Transcript *transcript, const LayerRecording *recording)
{
    VkCommandBuffer id = ID(VkCommandBuffer, &transcript->own);
    CallTag creation = frame_tag(&transcript->own, PHASE_CREATE);
    creation.flags = transcript->tag.flags;
    frame_record_ids(creation, CMD_allocate_command_buffer,
                     &(allocate_command_buffer_args){ID(VkDevice, recording->device->object), id});
    /* A draft may have no end, so the previous loop of the replay may have left the buffer half recorded. */
    if (transcript->tag.flags & CALL_DRAFT)
        frame_record_ids(transcript->tag, CMD_vkResetCommandBuffer, &(vkResetCommandBuffer_args){.commandBuffer = id});
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    frame_record_ids(transcript->tag, CMD_vkBeginCommandBuffer,
                     &(vkBeginCommandBuffer_args){.commandBuffer = id, &info});
}

static void write_end(const Transcript *transcript)
{
    frame_record_ids(transcript->tag, CMD_vkEndCommandBuffer,
                     &(vkEndCommandBuffer_args){.commandBuffer = ID(VkCommandBuffer, &transcript->own)});
}

uint64_t transcript_record(LayerRecording *recording, uint32_t family)
{
    Transcript transcript =
        new_transcript(recording, objects_tick(), (CallTag){.phase = PHASE_FRAME, .context = family + 1});
    write_beginning(&transcript, recording);
    recording_visit(recording, submit_entry, &transcript);
    write_end(&transcript);
    record_writer_finish(&transcript.copy);
    if (recording->draft > frame_start)
        spool_withdraw(&vulkan_api, recording->draft);
    recording->draft = 0;
    return transcript.own.id;
}

static void draft_locked(LayerRecording *recording)
{
    bool fresh = recording->draft <= frame_start;
    if (fresh) {
        recording->draft = objects_tick();
        recording->drafted = 0;
    }
    CallTag tag = {.owner = recording->draft, .context = 1, .flags = CALL_DRAFT, .phase = PHASE_FRAME};
    Transcript transcript = new_transcript(recording, recording->draft, tag);
    if (fresh)
        write_beginning(&transcript, recording);
    recording->drafted = recording_visit_from(recording, recording->drafted, write_entry, &transcript);
    if (recording->ended)
        write_end(&transcript);
    record_writer_finish(&transcript.copy);
}

void transcript_draft(LayerRecording *recording)
{
    if (!frame_is_open() || !recording->is_primary)
        return;
    objects_lock();
    if (frame_is_open())
        draft_locked(recording);
    objects_unlock();
}

void transcript_end_buffer(const LayerCall *call)
{
    transcript_draft(recording_end(((vkEndCommandBuffer_args *)call->args)->commandBuffer));
    dispatch_forward(call, call->args);
}
