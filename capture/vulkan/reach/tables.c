#include "capture/vulkan/reach/tables.h"

#include "capture/vulkan/base/hash.h"
#include "capture/vulkan/contents/buffers.h"
#include "capture/vulkan/contents/shadow.h"
#include "capture/vulkan/objects/frame.h"
#include "capture/vulkan/reach/pointers.h"
#include "capture/vulkan/reach/structures.h"

#include <stdlib.h>
#include <string.h>

/* A table with more records than MOST_LISTED is given in one call. */
enum { MOST_LISTED = 256, WORD = sizeof(uint32_t), ADDRESS = sizeof(VkDeviceAddress) };

static const char *const LABELS[TABLE_KINDS] = {"raygen", "miss", "hit", "callable"};

/* A region that has been read. */
typedef struct TableRecords {
    const TableRegion *region;
    LayerResource *buffer;
    Range range;
    uint32_t count, used;
    uint32_t *groups; /* VK_SHADER_UNUSED_KHR for a null record */
    size_t data_size; /* of each record in `data`, with zeros past its own */
    uint8_t *data;
} TableRecords;

typedef struct RecordedTable {
    uint64_t id;
    uint64_t position; /* of its data (objects/frame.h) */
} RecordedTable;

static Arena arena;
static Map by_contents, by_place; /* from hashes to RecordedTable */

static uint64_t count_of(const VkStridedDeviceAddressRegionKHR *region, uint64_t size)
{
    return region->stride ? (size + region->stride - 1) / region->stride : 1;
}

/* Drivers do not look at the stride to find a record's data, so that may go on past it. */
static uint64_t data_size_of(const TableRegion *region, const ShaderGroup *group)
{
    uint64_t room = region->given.stride ? region->given.stride : region->given.size;
    if (group->data_size < SPIRV_UNBOUNDED)
        return group->data_size;
    return room > region->groups->handle_size ? room - region->groups->handle_size : 0;
}

LayerResource *tables_locate(const TableRegion *region, Range *range)
{
    const VkStridedDeviceAddressRegionKHR *given = &region->given;
    const PipelineGroups *groups = region->groups;
    LayerResource *buffer = resource_at_address_for(groups->pipeline->device, given->deviceAddress,
                                                    VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR);
    if (!resource_is_usable(buffer) || (given->stride && !given->size))
        return NULL;
    Range own = resource_clip(buffer->size, given->deviceAddress - buffer->address, given->stride ? given->size : 1);
    if (range_is_empty(own))
        return NULL;
    uint64_t most_data = 0;
    for (const ShaderGroup *group = groups->groups; group < groups->groups + groups->count; group++)
        if (group->kind == region->kind && data_size_of(region, group) > most_data)
            most_data = data_size_of(region, group);
    uint64_t last = (count_of(given, own.end - own.begin) - 1) * given->stride;
    *range = resource_clip(buffer->size, own.begin, last + groups->handle_size + most_data);
    return buffer;
}

static const ShaderGroup *group_at(const TableRecords *records, uint32_t index)
{
    uint32_t number = records->groups[index];
    return number == VK_SHADER_UNUSED_KHR ? NULL : &records->region->groups->groups[number];
}

/* In the program's buffer. */
static Range handle_at(const TableRecords *records, uint32_t index)
{
    uint64_t begin = records->range.begin + index * records->region->given.stride;
    return (Range){begin, begin + records->region->groups->handle_size};
}

static Range data_at(const TableRecords *records, uint32_t index)
{
    const ShaderGroup *group = group_at(records, index);
    return resource_clip(records->range.end, handle_at(records, index).end,
                         group ? data_size_of(records->region, group) : 0);
}

static size_t size_at(const TableRecords *records, uint32_t index)
{
    Range data = data_at(records, index);
    return data.end - data.begin;
}

static void match_groups(TableRecords *records, const uint8_t *bytes)
{
    const PipelineGroups *groups = records->region->groups;
    for (uint32_t i = 0; i < records->count; i++) {
        Range handle = handle_at(records, i);
        const ShaderGroup *group =
            handle.end <= records->range.end ? groups_find(groups, records->region->kind, bytes + handle.begin) : NULL;
        records->groups[i] = group ? (uint32_t)(group - groups->groups) : VK_SHADER_UNUSED_KHR;
        records->used += group != NULL;
        records->data_size = size_at(records, i) > records->data_size ? size_at(records, i) : records->data_size;
    }
}

/* False if there is nothing to read. The caller frees the arrays in any case. */
static bool read_records(TableRecords *records)
{
    const VkStridedDeviceAddressRegionKHR *given = &records->region->given;
    const uint8_t *bytes = buffers_read(records->buffer, records->range);
    if (!bytes)
        return false;
    Range own = resource_clip(records->buffer->size, records->range.begin, given->size);
    records->count = (uint32_t)count_of(given, own.end - own.begin);
    records->groups = calloc(records->count + 1, sizeof *records->groups);
    if (records->groups) {
        match_groups(records, bytes);
        records->data = calloc((size_t)records->count + 1, records->data_size + 1);
    }
    if (!records->data) {
        spool_abandon("memory ran out; try again with more");
        return false;
    }
    for (uint32_t i = 0; i < records->count; i++)
        memcpy(records->data + i * records->data_size, bytes + data_at(records, i).begin, size_at(records, i));
    return true;
}

static void free_records(const TableRecords *records)
{
    free(records->groups);
    free(records->data);
}

/* The same address may be another object's later in the frame, so the objects are part of the hash. Sets `is_new` if
 * the set-up cannot give one of those addresses. */
static uint64_t hash_records(const TableRecords *records, bool *is_new)
{
    const TableRegion *region = records->region;
    const LayerDevice *device = records->buffer->object.device;
    size_t size = records->count * records->data_size;
    uint64_t hash = HASH(region->groups->pipeline->id, region->kind, records->data_size);
    hash = hash_bytes(hash_bytes(hash, records->groups, records->count * sizeof *records->groups), records->data, size);
    for (size_t at = 0; interface_follows_pointers(region->groups->interface) && at + ADDRESS <= size; at += WORD) {
        VkDeviceAddress address;
        memcpy(&address, records->data + at, sizeof address);
        const LayerResource *target = structures_at_address(device, address);
        target = target ? target : resource_at_address(device, address);
        if (target) {
            hash = HASH(hash, target->object.id);
            *is_new |= target->in_frame.addressed_from != 0;
        }
    }
    /* A table that the frame makes for a later trace is not there yet for one that has run. */
    return HASH(hash, *is_new && region->has_run);
}

static void write_table(const TableRecords *records, const RecordedTable *table, bool is_new)
{
    LayerObject owner = {.id = table->id, .class_index = CLASS_ShaderTable};
    ShaderTable id = ID(ShaderTable, &owner);
    create_shader_table_args creation = {ID(VkPipeline, records->region->groups->pipeline), records->count,
                                         records->data_size, id};
    frame_record_ids(frame_tag(&owner, is_new ? PHASE_FRAME : PHASE_CREATE), CMD_create_shader_table, &creation);
    frame_note(&owner, CMD_note_label, &(note_label_args){LABELS[records->region->kind]});
    CallTag tag = frame_tag(&owner, is_new ? PHASE_FRAME : PHASE_CONTENTS);
    if (records->used > MOST_LISTED) {
        size_t size = records->count * records->data_size;
        frame_note_data(NULL, table->position);
        frame_record_ids(
            tag, CMD_set_shader_records,
            &(set_shader_records_args){id, records->count, records->groups, size, size ? records->data : NULL});
        return;
    }
    for (uint32_t i = 0; i < records->count; i++) {
        size_t size = size_at(records, i), offset = i * records->data_size;
        if (!group_at(records, i))
            continue;
        frame_note_data(NULL, table->position + offset);
        frame_record_ids(
            tag, CMD_set_shader_record,
            &(set_shader_record_args){id, i, records->groups[i], size, size ? records->data + offset : NULL});
    }
}

static const RecordedTable *find_or_write(const TableRecords *records)
{
    bool is_new = frame_has_made(records->region->groups->pipeline);
    uint64_t key = hash_records(records, &is_new);
    RecordedTable *table = map_get(&by_contents, key);
    if (table)
        return table;
    table = arena_try_alloc(&arena, sizeof *table);
    if (!table || !map_put(&by_contents, key, table)) {
        spool_abandon("memory ran out; try again with more");
        return NULL;
    }
    *table = (RecordedTable){objects_tick(), frame_reserve_data(records->count * records->data_size)};
    write_table(records, table, is_new);
    return table;
}

/* Whether a copy or an update of the frame has put the range there, so that the project has its bytes too. */
static bool is_transferred(const LayerResource *buffer, Range own)
{
    const Shadow *shadow = buffer->memory->shadow;
    Range range = shadow_range(buffer, own);
    return spans_any(&shadow->device_wrote, range) && spans_any(&shadow->origin, range) &&
           !spans_any(&shadow->shader_wrote, range);
}

static void follow_pointers(const TableRecords *records, uint64_t position)
{
    LayerDevice *device = records->buffer->object.device;
    const Interface *pipeline = records->region->groups->interface;
    for (uint32_t i = 0; pointers_concern(device, pipeline) && i < records->count; i++) {
        const ShaderGroup *group = group_at(records, i);
        Range own = {i * records->data_size, i * records->data_size + size_at(records, i)};
        for (const TypeList *it = group ? group->records : NULL; it; it = it->next) {
            pointers_read(device, pipeline, &(ShaderInput){it->type, own, .bytes = records->data, {own, position}});
            if (!records->region->has_run && is_transferred(records->buffer, data_at(records, i)))
                pointers_read(device, pipeline,
                              &(ShaderInput){it->type, data_at(records, i), .buffer = records->buffer});
        }
    }
}

void tables_hide_bytes(LayerResource *buffer, Range own)
{
    Shadow *shadow = buffer->memory->shadow;
    Range range = shadow_range(buffer, own);
    if (!spans_any(&shadow->device_wrote, range))
        return;
    spans_set(&shadow->slots, range, true);
    if (!is_transferred(buffer, own))
        return;
    EACH_SPAN (origin, &shadow->origin, range) {
        Range data = {origin.range.begin + origin.value, origin.range.end + origin.value};
        if (!origin.value || spans_any(&shadow_addresses, data))
            continue;
        spans_set(&shadow_addresses, data, shadow_keep(buffer));
        frame_record_ids(frame_tag(NULL, PHASE_STATE), CMD_note_opaque_data,
                         &(note_opaque_data_args){data.begin, data.end - data.begin});
    }
}

/* Many traces of a submission share a region, which is read once unless a command writes to it in between. */
static uint64_t hash_place(const TableRecords *records)
{
    const TableRegion *region = records->region;
    return HASH(region->groups->pipeline->id, region->kind, region->given.deviceAddress, region->given.stride,
                region->given.size, region->has_run, shadow_now(), shadow_last_write(records->buffer, records->range),
                interface_follows_pointers(region->groups->interface) ? pointers_generation() : 0);
}

uint64_t tables_record(const TableRegion *region)
{
    TableRecords records = {.region = region};
    records.buffer = tables_locate(region, &records.range);
    if (!records.buffer)
        return 0;
    uint64_t place = hash_place(&records);
    const RecordedTable *table = map_get(&by_place, place);
    if (!table && read_records(&records) && (table = find_or_write(&records))) {
        for (uint32_t i = 0; i < records.count; i++)
            if (group_at(&records, i))
                tables_hide_bytes(records.buffer, handle_at(&records, i));
        follow_pointers(&records, table->position);
        map_put(&by_place, place, (void *)table);
    }
    free_records(&records);
    return table ? table->id : 0;
}

void tables_reach(const TableRegion *region)
{
    TableRecords records = {.region = region};
    records.buffer = tables_locate(region, &records.range);
    if (records.buffer && read_records(&records))
        follow_pointers(&records, frame_reserve_data(records.count * records.data_size));
    free_records(&records);
}

void tables_end_frame(void)
{
    map_finish(&by_contents);
    map_finish(&by_place);
    arena_finish(&arena);
}
