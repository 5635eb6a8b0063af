#include "capture/vulkan/recording.h"

#include "capture/vulkan/frame.h"
#include "capture/vulkan/packed.h"
#include "capture/vulkan/payload.h"
#include "capture/vulkan/transcript.h"

#include <stdlib.h>

_Atomic(Recording *) recording_cache[1 << RECORDING_CACHE_BITS];

static Map recordings;
static Recording *spares;

/* Takes the commands of a buffer that could not be tracked. It has no room, so it keeps none. */
static Recording nowhere = {.entries.failed = true, .transitions.failed = true, .events.failed = true};

Recording *recording_find(VkCommandBuffer handle)
{
    return map_get(&recordings, HANDLE(handle));
}

Recording *recording_look_up(VkCommandBuffer handle)
{
    objects_lock();
    Recording *recording = recording_find(handle);
    if (recording && !frame_is_open())
        atomic_store_explicit(recording_slot(handle), recording, memory_order_release);
    objects_unlock();
    return recording ? recording : &nowhere;
}

void recording_empty_cache(void)
{
    for (size_t i = 0; i < COUNT_OF(recording_cache); i++)
        atomic_store_explicit(&recording_cache[i], NULL, memory_order_relaxed);
}

bool recording_any_ended(uint64_t from, uint64_t to)
{
    size_t cursor = 0;
    for (const MapEntry *entry; (entry = map_next(&recordings, &cursor));) {
        uint64_t ended = __atomic_load_n(&((Recording *)entry->value)->ended, __ATOMIC_RELAXED);
        if (ended >= from && ended < to)
            return true;
    }
    return false;
}

static bool begin_entry(Recording *recording, uint32_t command)
{
    Entry *entry = writer_extend(&recording->entries, sizeof *entry);
    if (entry)
        *entry = (Entry){.command = (uint16_t)command};
    return entry != NULL;
}

void recording_add(Recording *recording, uint32_t command, const void *args)
{
    Writer *entries = &recording->entries;
    size_t start = entries->size;
    if (!begin_entry(recording, command))
        return;
    record_encode(entries, COMMAND(command), args);
    if (!entries->failed)
        ((Entry *)(entries->bytes + start))->size = (uint32_t)(entries->size - start - sizeof(Entry));
}

void recording_add_unsupported(Recording *recording, uint32_t command)
{
    begin_entry(recording, command);
}

/* Closes the gaps that a stride leaves between the draws. */
void recording_multi_draw(Recording *recording, uint32_t command, const void *args)
{
    bool indexed = command == CMD_vkCmdDrawMultiIndexedEXT;
    vkCmdDrawMultiIndexedEXT_args packed = {0};
    memcpy(&packed, args, COMMAND(command)->arguments.size);
    size_t size = indexed ? sizeof(VkMultiDrawIndexedInfoEXT) : sizeof(VkMultiDrawInfoEXT);
    uint8_t *draws = malloc(packed.drawCount * size + 1);
    if (!draws) {
        recording->entries.failed = true;
        return;
    }
    for (size_t i = 0; i < packed.drawCount; i++)
        memcpy(draws + i * size, (const uint8_t *)packed.pIndexInfo + i * packed.stride, size);
    packed.pIndexInfo = (const void *)draws;
    packed.stride = (uint32_t)size;
    recording_add(recording, command, &packed);
    free(draws);
}

static void unpack(Recording *recording)
{
    Writer before = recording->entries;
    recording->entries = objects_writer(recording->device);
    for (size_t at = 0; at < before.size;) {
        const Entry *entry = (const Entry *)(before.bytes + at);
        size_t size = sizeof *entry + entry->size;
        void *copy = entry->packed ? NULL : writer_extend(&recording->entries, size);
        if (copy)
            memcpy(copy, entry, size);
        if (entry->packed)
            packed_expand(recording, entry);
        at += size;
    }
    if (recording->entries.failed) {
        writer_finish(&recording->entries);
        recording->entries = before;
        spool_abandon("memory ran out; try again with more");
        return;
    }
    writer_finish(&before);
    recording->unpacked = recording->entries.size;
}

static bool has_packed(Recording *recording)
{
    while (recording->unpacked < recording->entries.size) {
        const Entry *entry = (const Entry *)(recording->entries.bytes + recording->unpacked);
        if (entry->packed)
            return true;
        recording->unpacked += sizeof *entry + entry->size;
    }
    return false;
}

size_t recording_visit_from(Recording *recording, size_t at, EntryVisitor *visitor, void *user)
{
    if (!recording || recording->entries.failed)
        return at;
    if (has_packed(recording))
        unpack(recording);
    while (at < recording->unpacked) {
        Entry *entry = (Entry *)(recording->entries.bytes + at);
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

void recording_visit(Recording *recording, EntryVisitor *visitor, void *user)
{
    recording_visit_from(recording, 0, visitor, user);
}

static void discard(Recording *recording)
{
    if (!recording)
        return;
    map_remove(&recordings, HANDLE(recording->handle));
    recording->handle = NULL;
    writer_finish(&recording->entries);
    writer_finish(&recording->transitions);
    writer_finish(&recording->events);
    recording->spare = spares;
    spares = recording;
}

static void track(Device *device, const VkCommandBufferAllocateInfo *info, VkCommandBuffer handle)
{
    discard(recording_find(handle));
    Recording *recording = spares ? spares : calloc(1, sizeof *recording);
    if (!recording || !map_put(&recordings, HANDLE(handle), recording)) {
        if (recording != spares)
            free(recording);
        session_lost_track("command buffers");
        return;
    }
    spares = recording->spare;
    recording->spare = NULL;
    recording->next = device->next;
    recording->entries = objects_writer(device);
    recording->ended = recording->unpacked = recording->draft = 0;
    recording->is_primary = info->level == VK_COMMAND_BUFFER_LEVEL_PRIMARY;
    recording->device = device;
    recording->pool = info->commandPool;
    recording->handle = handle;
}

void recording_allocate(const Invocation *call)
{
    vkAllocateCommandBuffers_args *args = call->args;
    invocation_forward(call, args);
    objects_lock();
    for (uint32_t i = 0; args->result == VK_SUCCESS && i < args->pAllocateInfo->commandBufferCount; i++)
        track(call->device, args->pAllocateInfo, args->pCommandBuffers[i]);
    objects_unlock();
}

void recording_free(const Invocation *call)
{
    vkFreeCommandBuffers_args *args = call->args;
    objects_lock();
    for (uint32_t i = 0; i < args->commandBufferCount; i++)
        discard(recording_find(args->pCommandBuffers[i]));
    objects_unlock();
    invocation_forward(call, args);
}

void recording_destroy_pool(const Invocation *call)
{
    vkDestroyCommandPool_args *args = call->args;
    objects_lock();
    Recording *doomed = NULL;
    size_t cursor = 0;
    for (const MapEntry *entry; (entry = map_next(&recordings, &cursor));) {
        Recording *recording = entry->value;
        if (recording->device == call->device && recording->pool == args->commandPool) {
            recording->spare = doomed;
            doomed = recording;
        }
    }
    for (Recording *next; doomed; doomed = next) {
        next = doomed->spare;
        discard(doomed);
    }
    objects_unlock();
    invocation_forward(call, args);
}

void recording_begin(const Invocation *call)
{
    Recording *recording = recording_of(((vkBeginCommandBuffer_args *)call->args)->commandBuffer);
    recording->entries.size = recording->transitions.size = recording->events.size = 0;
    recording->draws = recording->unpacked = recording->draft = 0;
    __atomic_store_n(&recording->ended, 0, __ATOMIC_RELAXED);
    invocation_forward(call, call->args);
}

void recording_end(const Invocation *call)
{
    Recording *recording = recording_of(((vkEndCommandBuffer_args *)call->args)->commandBuffer);
    __atomic_store_n(&recording->ended, objects_now(), __ATOMIC_RELAXED);
    if (recording->entries.failed || recording->transitions.failed || recording->events.failed)
        session_lost_track("command buffers");
    transcript_draft(recording);
    invocation_forward(call, call->args);
}
