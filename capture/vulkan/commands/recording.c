#include "capture/vulkan/commands/recording.h"

#include "capture/vulkan/base/hash.h"
#include "capture/vulkan/base/payload.h"
#include "capture/vulkan/objects/frame.h"
#include "capture/vulkan/structures/step.h"

#include <stdlib.h>
#include <string.h>

_Atomic(LayerRecording *) recording_cache[1 << RECORDING_CACHE_BITS];

static Handles recordings;
static Map pools; /* by pool_key(), the first of their recordings */
static LayerRecording *spares;

/* Stands in for a command buffer that could not be tracked. Its writers have failed, so it keeps nothing. */
static LayerRecording untracked = {.entries.failed = true, .transitions.failed = true, .events.failed = true};

LayerRecording *recording_find(VkCommandBuffer handle)
{
    return handles_get(&recordings, HANDLE(handle));
}

LayerRecording *recording_look_up(VkCommandBuffer handle)
{
    objects_share();
    LayerRecording *recording = recording_find(handle);
    if (recording && !frame_is_open())
        atomic_store_explicit(recording_slot(handle), recording, memory_order_release);
    objects_unshare();
    return recording ? recording : &untracked;
}

void recording_empty_cache(void)
{
    for (size_t i = 0; i < COUNT_OF(recording_cache); i++)
        atomic_store_explicit(&recording_cache[i], NULL, memory_order_relaxed);
}

bool recording_any_ended(uint64_t from, uint64_t to)
{
    size_t cursor = 0;
    for (LayerRecording *recording; (recording = handles_next(&recordings, &cursor));) {
        uint64_t ended = __atomic_load_n(&recording->ended, __ATOMIC_RELAXED);
        if (ended >= from && ended < to)
            return true;
    }
    return false;
}

static bool begin_entry(LayerRecording *recording, uint32_t command)
{
    RecordingEntry *entry = record_writer_extend(&recording->entries, sizeof *entry);
    if (entry)
        *entry = (RecordingEntry){.command = (uint16_t)command};
    return entry != NULL;
}

void recording_add(LayerRecording *recording, uint32_t command, const void *args)
{
    Writer *entries = &recording->entries;
    size_t start = entries->size;
    if (!begin_entry(recording, command))
        return;
    record_encode(entries, COMMAND(command), args);
    if (!entries->failed)
        ((RecordingEntry *)(entries->bytes + start))->size = (uint32_t)(entries->size - start - sizeof(RecordingEntry));
}

void recording_add_unsupported(LayerRecording *recording, uint32_t command)
{
    begin_entry(recording, command);
}

static void append(Writer *list, const Writer *more)
{
    void *room = more->size ? record_writer_extend(list, more->size) : NULL;
    if (room)
        memcpy(room, more->bytes, more->size);
}

static void share_steps(LayerRecording *recording, const LayerRecording *secondary)
{
    objects_lock();
    append(&recording->steps, &secondary->steps);
    recording->entries.failed |= recording->steps.failed;
    for (size_t i = 0; !recording->steps.failed && i < secondary->steps.size / sizeof(StructureStep *); i++)
        ((StructureStep **)secondary->steps.bytes)[i]->references++;
    recording->is_simultaneous |= secondary->is_simultaneous;
    objects_unlock();
}

static void release_steps(LayerRecording *recording)
{
    for (size_t i = 0; i < recording->steps.size / sizeof(StructureStep *); i++)
        step_release(((StructureStep **)recording->steps.bytes)[i]);
    recording->steps.size = 0;
}

void recording_note_secondaries(LayerRecording *recording, uint32_t command, const void *args)
{
    (void)command;
    const vkCmdExecuteCommands_args *execute = args;
    for (uint32_t i = 0; i < execute->commandBufferCount; i++) {
        const LayerRecording *secondary = recording_of(execute->pCommandBuffers[i]);
        append(&recording->transitions, &secondary->transitions);
        append(&recording->events, &secondary->events);
        recording->draws += secondary->draws;
        if (secondary->steps.size && !recording->entries.failed)
            share_steps(recording, secondary);
    }
}

static void add_unpacked(LayerRecording *recording, RecordingEntry *entry)
{
    uint64_t args[(COMMAND(entry->command)->arguments.size + 7) / 8];
    packed_expand(entry, recording->handle, memset(args, 0, sizeof args));
    recording_add(recording, entry->command, args);
}

static void unpack(LayerRecording *recording)
{
    Writer before = recording->entries;
    recording->entries = payload_writer(recording->device);
    for (size_t at = 0; at < before.size;) {
        RecordingEntry *entry = (RecordingEntry *)(before.bytes + at);
        size_t size = sizeof *entry + entry->size;
        void *copy = entry->packed ? NULL : record_writer_extend(&recording->entries, size);
        if (copy)
            memcpy(copy, entry, size);
        if (entry->packed)
            add_unpacked(recording, entry);
        at += size;
    }
    if (recording->entries.failed) {
        record_writer_finish(&recording->entries);
        recording->entries = before;
        spool_abandon("memory ran out; try again with more");
        return;
    }
    record_writer_finish(&before);
    recording->unpacked = recording->entries.size;
}

static bool has_packed(LayerRecording *recording)
{
    while (recording->unpacked < recording->entries.size) {
        const RecordingEntry *entry = (const RecordingEntry *)(recording->entries.bytes + recording->unpacked);
        if (entry->packed)
            return true;
        recording->unpacked += sizeof *entry + entry->size;
    }
    return false;
}

size_t recording_visit_from(LayerRecording *recording, size_t at, EntryVisitor *visitor, void *user)
{
    if (!recording || recording->entries.failed)
        return at;
    if (has_packed(recording))
        unpack(recording);
    while (at < recording->unpacked) {
        RecordingEntry *entry = (RecordingEntry *)(recording->entries.bytes + at);
        at += sizeof *entry + entry->size;
        if (entry->command != CMD_vkCmdExecuteCommands) {
            visitor(recording, entry, user);
            continue;
        }
        const vkCmdExecuteCommands_args *args = (void *)(entry + 1);
        payload_link(COMMAND(entry->command), entry + 1, NULL, NULL);
        for (uint32_t i = 0; i < args->commandBufferCount; i++)
            recording_visit(recording_find(args->pCommandBuffers[i]), visitor, user);
    }
    return at;
}

void recording_visit(LayerRecording *recording, EntryVisitor *visitor, void *user)
{
    recording_visit_from(recording, 0, visitor, user);
}

static uint64_t pool_key(const LayerDevice *device, VkCommandPool pool)
{
    return HASH((uintptr_t)device, HANDLE(pool));
}

static void discard(LayerRecording *recording)
{
    if (!recording)
        return;
    handles_set(handles_slot(&recordings, HANDLE(recording->handle)), NULL);
    if (recording->following)
        recording->following->previous = recording->previous;
    if (recording->previous)
        recording->previous->following = recording->following;
    else if (recording->following)
        map_put(&pools, pool_key(recording->device, recording->pool), recording->following);
    else
        map_remove(&pools, pool_key(recording->device, recording->pool));
    recording->handle = NULL;
    record_writer_finish(&recording->entries);
    record_writer_finish(&recording->transitions);
    record_writer_finish(&recording->events);
    release_steps(recording);
    record_writer_finish(&recording->steps);
    recording->following = spares;
    spares = recording;
}

static void track(LayerDevice *device, const VkCommandBufferAllocateInfo *info, VkCommandBuffer handle)
{
    discard(recording_find(handle));
    LayerRecording *recording = spares ? spares : calloc(1, sizeof *recording);
    HandleSlot *slot = objects_slot(&recordings, HANDLE(handle));
    LayerRecording *first = map_get(&pools, pool_key(device, info->commandPool));
    if (!recording || !slot || !map_put(&pools, pool_key(device, info->commandPool), recording)) {
        if (recording != spares)
            free(recording);
        session_lost_track("command buffers");
        return;
    }
    spares = recording->following;
    recording->previous = NULL;
    recording->following = first;
    if (first)
        first->previous = recording;
    recording->next = device->next;
    recording->entries = payload_writer(device);
    recording->ended = recording->unpacked = recording->draft = 0;
    recording->is_primary = info->level == VK_COMMAND_BUFFER_LEVEL_PRIMARY;
    recording->device = device;
    recording->pool = info->commandPool;
    recording->handle = handle;
    handles_set(slot, recording);
}

void recording_allocate(const LayerCall *call)
{
    vkAllocateCommandBuffers_args *args = call->args;
    dispatch_forward(call, args);
    objects_lock();
    for (uint32_t i = 0; args->result == VK_SUCCESS && i < args->pAllocateInfo->commandBufferCount; i++)
        track(call->device, args->pAllocateInfo, args->pCommandBuffers[i]);
    objects_unlock();
}

void recording_free(const LayerCall *call)
{
    vkFreeCommandBuffers_args *args = call->args;
    objects_lock();
    for (uint32_t i = 0; i < args->commandBufferCount; i++)
        discard(recording_find(args->pCommandBuffers[i]));
    objects_unlock();
    dispatch_forward(call, args);
}

void recording_destroy_pool(const LayerCall *call)
{
    vkDestroyCommandPool_args *args = call->args;
    objects_lock();
    for (LayerRecording *first; (first = map_get(&pools, pool_key(call->device, args->commandPool)));)
        discard(first);
    objects_unlock();
    dispatch_forward(call, args);
}

void recording_begin(const LayerCall *call)
{
    const vkBeginCommandBuffer_args *args = call->args;
    LayerRecording *recording = recording_of(args->commandBuffer);
    if (recording->steps.size) {
        objects_lock();
        release_steps(recording);
        objects_unlock();
    }
    recording->is_simultaneous = args->pBeginInfo->flags & VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT;
    recording->entries.size = recording->transitions.size = recording->events.size = 0;
    recording->draws = recording->unpacked = recording->draft = 0;
    __atomic_store_n(&recording->ended, 0, __ATOMIC_RELAXED);
    dispatch_forward(call, call->args);
}

LayerRecording *recording_end(VkCommandBuffer handle)
{
    LayerRecording *recording = recording_of(handle);
    __atomic_store_n(&recording->ended, objects_now(), __ATOMIC_RELAXED);
    if (recording->entries.failed || recording->transitions.failed || recording->events.failed)
        session_lost_track("command buffers");
    return recording;
}
