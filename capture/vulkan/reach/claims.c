#include "capture/vulkan/reach/claims.h"

#include "capture/vulkan/contents/buffers.h"
#include "capture/vulkan/contents/shadow.h"
#include "capture/vulkan/objects/frame.h"

#include <stdlib.h>
#include <string.h>

/* In the order that they take at one offset. */
typedef enum MarkKind { MARK_PLAIN_BLOCK, MARK_BLOCK_OF_ADDRESSES, MARK_TYPED_CLAIM, MARK_CLAIM_BY_VALUE } MarkKind;

typedef struct Mark {
    uint64_t memory; /* its id */
    Range range;     /* in that */
    MarkKind kind;
    Claim claim;
} Mark;

typedef struct Watch {
    LayerResource *buffer;
    Range range;
} Watch;

static Writer marks;
static Writer watches;
static Writer unproven; /* Claim */
static Map granted;     /* by value, the target */
static bool has_claims;
static uint64_t warned_in; /* a frame's start */

static Range word_at(uint64_t offset)
{
    return (Range){offset, offset + sizeof(VkDeviceAddress)};
}

bool claims_can_hold(uint64_t position, const LayerResource *target)
{
    const LayerResource *taken = shadow_resource(spans_first(&shadow_addresses, word_at(position)));
    return position && position >= target->in_frame.addressed_from && (!taken || taken == target);
}

void claims_warn_by_value(void)
{
    if (warned_in != frame_start)
        spool_warn(&vulkan_api, WARNING_DEVICE_ADDRESSES,
                   "a shader makes pointers of integers, so device addresses are found in its data by their values");
    warned_in = frame_start;
}

static void grant(const Claim *claim)
{
    if (claim->target && !map_put(&granted, claim->value, claim->target))
        spool_abandon("memory ran out; try again with more");
    if (resource_is_usable(claim->buffer))
        spans_set(&claim->buffer->memory->shadow->slots, shadow_range(claim->buffer, word_at(claim->offset)), true);
    if (!claim->target || !claim->position || spans_any(&shadow_addresses, word_at(claim->position)))
        return;
    spans_set(&shadow_addresses, word_at(claim->position), shadow_keep(claim->target));
    bool is_buffer = claim->target->object.class_index == CLASS_VkBuffer;
    frame_record_ids(frame_tag(NULL, PHASE_STATE), is_buffer ? CMD_note_address : CMD_note_structure_address,
                     &(note_address_args){ID(VkBuffer, claim->target), claim->position});
    if (claim->evidence.is_by_value)
        claims_warn_by_value();
}

static void add_mark(const LayerResource *buffer, Range range, MarkKind kind, Claim claim)
{
    frame_append(&marks, &(Mark){buffer->memory->object.id, shadow_range(buffer, range), kind, claim}, sizeof(Mark));
}

void claims_add(Claim claim)
{
    if (claim.evidence.proof) {
        if (claim.target && shadow_keep(claim.target) && (!claim.buffer || shadow_keep(claim.buffer)))
            frame_append(&unproven, &claim, sizeof claim);
        return;
    }
    if (!claim.buffer || !claim.evidence.is_doubtful) {
        grant(&claim);
        return;
    }
    add_mark(claim.buffer, word_at(claim.offset), claim.evidence.is_by_value ? MARK_CLAIM_BY_VALUE : MARK_TYPED_CLAIM,
             claim);
    has_claims = true;
}

void claims_note_block(LayerResource *buffer, Range range, bool holds_addresses)
{
    add_mark(buffer, range, holds_addresses ? MARK_BLOCK_OF_ADDRESSES : MARK_PLAIN_BLOCK, (Claim){0});
}

void claims_watch(LayerResource *buffer, Range range)
{
    if (shadow_keep(buffer))
        frame_append(&watches, &(Watch){buffer, range}, sizeof(Watch));
}

static void list_pointers(const Watch *watch, Map *values)
{
    LayerResource *buffer = watch->buffer;
    const uint8_t *bytes = resource_is_usable(buffer) ? buffers_read(buffer, watch->range) : NULL;
    if (!bytes)
        return;
    EACH_SPAN (slots, &buffer->memory->shadow->slots, shadow_range(buffer, watch->range)) {
        VkDeviceAddress value;
        for (uint64_t at = slots.range.begin; slots.value && at + sizeof value <= slots.range.end; at += sizeof value) {
            memcpy(&value, bytes + (at - buffer->offset), sizeof value);
            if (!map_put(values, value, buffer))
                spool_abandon("memory ran out; try again with more");
        }
    }
}

void claims_prove(const LayerDevice *device)
{
    Map values = {0};
    Watch *watched = (Watch *)watches.bytes;
    size_t left = 0;
    for (size_t i = 0; i < watches.size / sizeof *watched; i++) {
        if (watched[i].buffer->object.device != device)
            watched[left++] = watched[i];
        else
            list_pointers(&watched[i], &values);
    }
    watches.size = left * sizeof *watched;
    Claim *claims = (Claim *)unproven.bytes;
    left = 0;
    for (size_t i = 0; i < unproven.size / sizeof *claims; i++) {
        if (claims[i].target->object.device != device)
            claims[left++] = claims[i];
        else if (map_get(&values, claims[i].evidence.proof))
            grant(&claims[i]);
    }
    unproven.size = left * sizeof *claims;
    size_t cursor = 0;
    for (const MapEntry *it; (it = map_next(&values, &cursor));)
        if (!map_get(&granted, it->key) && resource_at_address(device, it->key))
            spool_warn(&vulkan_api, WARNING_DEVICE_ADDRESSES,
                       "a device address is not relocated: a shader copied it from floats that were then overwritten");
    map_finish(&values);
}

void claims_end_frame(void)
{
    record_writer_finish(&watches);
    record_writer_finish(&unproven);
    map_finish(&granted);
}

static int by_place(const void *first, const void *second)
{
    const Mark *a = first, *b = second;
    if (a->memory != b->memory)
        return a->memory < b->memory ? -1 : 1;
    if (a->range.begin != b->range.begin)
        return a->range.begin < b->range.begin ? -1 : 1;
    return (a->kind > b->kind) - (a->kind < b->kind);
}

void claims_settle(void)
{
    Mark *all = (Mark *)marks.bytes;
    size_t count = has_claims ? marks.size / sizeof *all : 0;
    if (count)
        qsort(all, count, sizeof *all, by_place);
    uint64_t plain_until = 0;
    for (size_t i = 0; i < count; i++) {
        if (all[i].kind == MARK_BLOCK_OF_ADDRESSES || (i > 0 && all[i].memory != all[i - 1].memory))
            plain_until = 0;
        if (all[i].kind == MARK_PLAIN_BLOCK && all[i].range.end > plain_until)
            plain_until = all[i].range.end;
        if (all[i].kind >= MARK_TYPED_CLAIM && all[i].range.begin >= plain_until)
            grant(&all[i].claim);
    }
    record_writer_finish(&marks);
    marks = (Writer){0};
    has_claims = false;
}
