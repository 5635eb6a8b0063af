#include "capture/vulkan/objects/updates.h"

#include "capture/vulkan/objects/frame.h"
#include "capture/vulkan/objects/sync.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_REPEATS = 16 };

static const LayerDescriptor *descriptor_at(const LayerSet *set, const LayerBinding *binding, uint32_t element)
{
    return sets_descriptor(set, binding->first + element);
}

/* The first element after this one, up to `end`, that may differ from it. */
static uint32_t skip_alike(const LayerSet *set, const LayerBinding *binding, uint32_t element, uint32_t end)
{
    return element + (uint32_t)sets_count_alike(set, binding->first + element, end - element);
}

static void record_write(LayerSet *set, VkWriteDescriptorSet write, const void *data, Phase phase)
{
    LayerDevice *device = set->object.device;
    VkWriteDescriptorSetInlineUniformBlock block;
    write.dstSet = (VkDescriptorSet)set->object.handle;
    descriptor_point_write(&write, data, &block);
    vkUpdateDescriptorSets_args args = {
        .device = device->handle, .descriptorWriteCount = 1, .pDescriptorWrites = &write};
    if (set->layout->in_buffers)
        frame_record(device, frame_tag(&set->object, phase), CMD_write_descriptors,
                     &(write_descriptors_args){device->handle, 1, &write});
    else
        frame_record(device, frame_tag(&set->object, phase), CMD_vkUpdateDescriptorSets, &args);
}

static void record_run(LayerSet *set, const LayerBinding *binding, uint32_t first, uint32_t count, Phase phase)
{
    VkDescriptorType type = descriptor_at(set, binding, first)->type;
    size_t size = descriptor_size(type);
    uint8_t *packed = malloc(count * size + 1);
    if (!packed) {
        spool_abandon("memory ran out; try again with more");
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        LayerDescriptor descriptor = *descriptor_at(set, binding, first + i);
        if (binding->immutable)
            descriptor.image.sampler = VK_NULL_HANDLE;
        memcpy(packed + i * size, &descriptor, size);
    }
    VkWriteDescriptorSet write = {
        .dstBinding = binding->number, .dstArrayElement = first, .descriptorCount = count, .descriptorType = type};
    record_write(set, write, packed, phase);
    free(packed);
}

/* Which descriptors to record, and for what. */
typedef enum Occasion {
    OCCASION_STORE,  /* the frame has just written them */
    OCCASION_PLACED, /* the set-up is to write them to one of the layer's own sets */
    OCCASION_FIRST,  /* those that the set had before the frame */
    /* The null ones of those, which the frame is about to overwrite. A long run of them is written with the set's
     * creation, so that the reset need not go through it all. */
    OCCASION_RESTORE,
} Occasion;

static bool is_wanted(const LayerSet *set, const LayerBinding *binding, uint32_t element, Occasion occasion)
{
    const LayerDescriptor *descriptor = descriptor_at(set, binding, element);
    return (occasion == OCCASION_STORE || occasion == OCCASION_PLACED || descriptor->stored_at < frame_start) &&
           (occasion != OCCASION_RESTORE || descriptor_is_null(descriptor, binding->immutable)) &&
           descriptor_is_valid(set->object.device, descriptor, binding->immutable);
}

/* How many wanted descriptors from `first` are the same. */
static uint32_t count_repeats(const LayerSet *set, const LayerBinding *binding, uint32_t first, uint32_t end,
                              Occasion occasion)
{
    const LayerDescriptor *repeated = descriptor_at(set, binding, first);
    uint32_t at = first;
    while (at < end && descriptor_equal(repeated, descriptor_at(set, binding, at), binding->immutable) &&
           is_wanted(set, binding, at, occasion))
        at = skip_alike(set, binding, at, end);
    return at - first;
}

static void record_repeats(LayerSet *set, const LayerBinding *binding, uint32_t first, uint32_t count, Phase phase)
{
    LayerDescriptor descriptor = *descriptor_at(set, binding, first);
    if (binding->immutable)
        descriptor.image.sampler = VK_NULL_HANDLE;
    VkWriteDescriptorSet write = {.dstSet = (VkDescriptorSet)set->object.handle,
                                  .dstBinding = binding->number,
                                  .dstArrayElement = first,
                                  .descriptorCount = 1,
                                  .descriptorType = descriptor.type};
    descriptor_point_write(&write, &descriptor, &(VkWriteDescriptorSetInlineUniformBlock){0});
    LayerDevice *device = set->object.device;
    frame_record(device, frame_tag(&set->object, phase), CMD_repeat_descriptor,
                 &(repeat_descriptor_args){device->handle, count, &write});
}

static void record_inline_block(LayerSet *set, const LayerBinding *binding, uint32_t first, uint32_t count, Phase phase)
{
    size_t offset = binding->first * sizeof(LayerDescriptor) + first;
    Range range = {offset, offset + count};
    uint64_t position = resource_any_address(set->object.device) ? frame_number_data(NULL, count) : 0;
    /* What the frame has written already is written again after the set-up. */
    EACH_SPAN (origin, sets_origins(set), range)
        if (phase == PHASE_FRAME || !origin.value)
            spans_set(sets_origins(set), origin.range, position ? position - offset : 0);
    VkWriteDescriptorSet write = {.dstBinding = binding->number,
                                  .dstArrayElement = first,
                                  .descriptorCount = count,
                                  .descriptorType = binding->type};
    record_write(set, write, (const uint8_t *)set->descriptors + offset, phase);
}

/* Records a write of these descriptors as they are now. Those that are not valid are left unwritten. */
static void record_descriptors(LayerSet *set, const LayerBinding *binding, uint32_t first, uint32_t count,
                               Occasion occasion)
{
    Phase phase = occasion == OCCASION_STORE ? PHASE_FRAME : PHASE_STATE;
    if (binding->type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK) {
        if (occasion != OCCASION_RESTORE)
            record_inline_block(set, binding, first, count, phase);
        return;
    }
    for (uint32_t start = first, end = first + count, next; start < end; start = next) {
        const LayerDescriptor *descriptor = descriptor_at(set, binding, start);
        uint32_t repeats = count_repeats(set, binding, start, end, occasion);
        next = repeats ? start + repeats : skip_alike(set, binding, start, end);
        if (repeats >= LEAST_REPEATS) {
            bool lasts = occasion == OCCASION_FIRST && descriptor_is_null(descriptor, binding->immutable);
            record_repeats(set, binding, start, repeats, lasts ? PHASE_CREATE : phase);
        } else if (repeats) {
            while (next < end && descriptor_at(set, binding, next)->type == descriptor->type &&
                   (repeats = count_repeats(set, binding, next, end, occasion)) && repeats < LEAST_REPEATS)
                next += repeats;
            record_run(set, binding, start, next - start, phase);
        }
    }
}

void updates_record_first(LayerSet *set)
{
    if (set->described == frame_start || frame_has_made(&set->object))
        return;
    set->described = frame_start;
    for (const LayerBinding *binding = set->layout->bindings; binding < set->layout->bindings + set->layout->count;
         binding++)
        if (sets_binding_length(set, binding))
            record_descriptors(set, binding, 0, sets_binding_length(set, binding), OCCASION_FIRST);
}

void updates_record_placed(LayerSet *set, const LayerBinding *binding, uint32_t first, uint32_t count, bool in_frame)
{
    record_descriptors(set, binding, first, count, in_frame ? OCCASION_STORE : OCCASION_PLACED);
}

/* A place in a set. An update that passes the end of a binding goes on in the next. */
typedef struct SetCursor {
    LayerSet *set;
    const LayerBinding *binding;
    uint32_t element;
} SetCursor;

static SetCursor cursor_at(LayerSet *set, uint32_t number, uint32_t element)
{
    return (SetCursor){set, sets_find_binding(set->layout, number), element};
}

/* How many of `wanted` lie together from here; 0 past the end of the set. */
static uint32_t cursor_run(SetCursor *at, uint32_t wanted)
{
    const LayerSetLayout *layout = at->set->layout;
    for (; at->binding && at->binding < layout->bindings + layout->count; at->binding++) {
        uint32_t length = sets_binding_length(at->set, at->binding);
        if (at->element < length)
            return wanted < length - at->element ? wanted : length - at->element;
        at->element -= length;
    }
    return 0;
}

static uint8_t *cursor_bytes(const SetCursor *at)
{
    return (uint8_t *)&at->set->descriptors[at->binding->first] + at->element;
}

static size_t cursor_index(const SetCursor *at)
{
    return at->binding->first + at->element;
}

static void prepare_store(const SetCursor *at, uint32_t count)
{
    if (frame_is_open() && at->set->described == frame_start &&
        sets_binding_length(at->set, at->binding) >= LEAST_REPEATS)
        record_descriptors(at->set, at->binding, at->element, count, OCCASION_RESTORE);
}

static void record_store(LayerSet *set, const LayerBinding *binding, uint32_t element, uint32_t count)
{
    sets_note_store(set, binding, element, count);
    if (set->changed != frame_start)
        frame_note_change(&set->object, PHASE_STATE);
    set->changed = frame_start;
    if (!binding->changes_in_use)
        sync_record_use(set->object.device, set->reached);
    record_descriptors(set, binding, element, count, OCCASION_STORE);
}

static void advance_after_store(SetCursor *at, uint32_t count)
{
    if (frame_is_open() && at->set->pool && !at->set->layout->host_only)
        record_store(at->set, at->binding, at->element, count);
    at->element += count;
}

static inline void read_descriptor(LayerDescriptor *descriptor, VkDescriptorType type, const uint8_t *source)
{
    if (descriptor_kind(type) == DESCRIPTOR_TEXELS || descriptor_kind(type) == DESCRIPTOR_STRUCTURE)
        memcpy((void *)&descriptor->texels, source, sizeof(VkBufferView));
    else
        memcpy(&descriptor->buffer, source, sizeof descriptor->buffer);
    descriptor->written_at = descriptor->stored_at = objects_now();
    descriptor->type = type;
}

static bool may_fill_chunk(const LayerSet *set, size_t index, size_t left)
{
    return set->chunks && index % SET_CHUNK == 0 && left >= SET_CHUNK && !frame_is_open();
}

static bool is_chunk_of_nulls(const LayerBinding *binding, const VkDescriptorUpdateTemplateEntry *entry,
                              const uint8_t *source)
{
    for (size_t i = 0; i < SET_CHUNK; i++) {
        LayerDescriptor descriptor = {0};
        read_descriptor(&descriptor, entry->descriptorType, source + i * entry->stride);
        if (!descriptor_is_null(&descriptor, binding->immutable))
            return false;
    }
    return true;
}

static void store_descriptors(const SetCursor *at, uint32_t count, const VkDescriptorUpdateTemplateEntry *entry,
                              const uint8_t *source)
{
    for (size_t index = cursor_index(at), end = index + count, step; index < end;
         index += step, source += step * entry->stride) {
        bool filled = may_fill_chunk(at->set, index, end - index) && is_chunk_of_nulls(at->binding, entry, source) &&
                      sets_fill_with_nulls(at->set, index, entry->descriptorType);
        step = filled ? SET_CHUNK : 1;
        if (!filled)
            read_descriptor(sets_place(at->set, index), entry->descriptorType, source);
    }
}

/* How many from here are one descriptor that was never stored, up to `most`. */
static size_t count_unstored(const LayerSet *set, size_t index, size_t most)
{
    size_t count = 0;
    const LayerDescriptor *first = sets_descriptor(set, index);
    while (count < most && !first->stored_at && sets_descriptor(set, index + count) == first)
        count += sets_count_alike(set, index + count, most - count);
    return count;
}

/* Heaps are copied whole, and what was never stored in one must take no memory in the other. */
static void copy_descriptors(const SetCursor *to, const SetCursor *from, uint32_t count)
{
    for (size_t i = 0, step; i < count; i += step) {
        size_t source = cursor_index(from) + i, target = cursor_index(to) + i;
        const LayerDescriptor *descriptor = sets_descriptor(from->set, source);
        if (descriptor == sets_descriptor(to->set, target) && (!frame_is_open() || !descriptor->written_at)) {
            step = sets_count_alike(to->set, target, sets_count_alike(from->set, source, count - i));
        } else if (may_fill_chunk(to->set, target, count - i) && descriptor->written_at &&
                   count_unstored(from->set, source, SET_CHUNK) == SET_CHUNK &&
                   sets_fill_with_nulls(to->set, target, descriptor->type)) {
            step = SET_CHUNK;
        } else {
            LayerDescriptor *place = sets_place(to->set, target);
            *place = *descriptor;
            place->stored_at = objects_now();
            step = 1;
        }
    }
}

/* Stores descriptors as an entry of a template gives them. */
static void store(LayerSet *set, const VkDescriptorUpdateTemplateEntry *entry, const void *data)
{
    DescriptorKind kind = descriptor_kind(entry->descriptorType);
    if (!set || !data || kind == DESCRIPTOR_OTHER)
        return;
    const uint8_t *source = (const uint8_t *)data + entry->offset;
    SetCursor at = cursor_at(set, entry->dstBinding, entry->dstArrayElement);
    for (uint32_t left = entry->descriptorCount, run; (run = cursor_run(&at, left)); left -= run) {
        prepare_store(&at, run);
        size_t done = entry->descriptorCount - left;
        if (kind == DESCRIPTOR_BYTES)
            memcpy(cursor_bytes(&at), source + done, run);
        else
            store_descriptors(&at, run, entry, source + done * entry->stride);
        advance_after_store(&at, run);
    }
}

static void copy(LayerDevice *device, const VkCopyDescriptorSet *info)
{
    LayerSet *source = objects_find(device, CLASS_VkDescriptorSet, HANDLE(info->srcSet));
    LayerSet *target = objects_find(device, CLASS_VkDescriptorSet, HANDLE(info->dstSet));
    if (!source || !target)
        return;
    SetCursor from = cursor_at(source, info->srcBinding, info->srcArrayElement);
    SetCursor to = cursor_at(target, info->dstBinding, info->dstArrayElement);
    for (uint32_t left = info->descriptorCount, run; (run = cursor_run(&to, cursor_run(&from, left))); left -= run) {
        bool bytes = to.binding->type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK;
        prepare_store(&to, run);
        if (bytes)
            memmove(cursor_bytes(&to), cursor_bytes(&from), run);
        else
            copy_descriptors(&to, &from, run);
        from.element += run;
        advance_after_store(&to, run);
    }
}

/* Most writes are of one buffer or image, and outside a capture. False for any other. */
static inline bool store_single(LayerSet *set, const VkWriteDescriptorSet *write)
{
    DescriptorKind kind = descriptor_kind(write->descriptorType);
    if (!set || write->descriptorCount != 1 || (kind != DESCRIPTOR_BUFFER && kind != DESCRIPTOR_IMAGE) ||
        frame_is_open())
        return false;
    const LayerBinding *binding = sets_find_binding(set->layout, write->dstBinding);
    const void *source = kind == DESCRIPTOR_BUFFER ? (const void *)write->pBufferInfo : write->pImageInfo;
    if (!binding || !source || write->dstArrayElement >= sets_binding_length(set, binding))
        return false;
    read_descriptor(sets_place(set, binding->first + write->dstArrayElement), write->descriptorType, source);
    return true;
}

void updates_write(LayerSet *set, const VkWriteDescriptorSet *write)
{
    VkDescriptorUpdateTemplateEntry entry;
    const void *data = descriptor_entry_of_write(write, &entry);
    store(set, &entry, data);
}

void updates_write_and_copy(const LayerCall *call)
{
    const vkUpdateDescriptorSets_args *args = call->args;
    dispatch_forward(call, call->args);
    objects_share();
    for (uint32_t i = 0; i < args->descriptorWriteCount; i++) {
        const VkWriteDescriptorSet *write = &args->pDescriptorWrites[i];
        LayerSet *set = objects_find(call->device, CLASS_VkDescriptorSet, HANDLE(write->dstSet));
        if (!store_single(set, write))
            updates_write(set, write);
    }
    for (uint32_t i = 0; i < args->descriptorCopyCount; i++)
        copy(call->device, &args->pDescriptorCopies[i]);
    objects_unshare();
}

void updates_create_template(const LayerCall *call)
{
    const vkCreateDescriptorUpdateTemplate_args *args = call->args;
    const VkDescriptorUpdateTemplateCreateInfo *info = args->pCreateInfo;
    dispatch_forward(call, call->args);
    if (args->result != VK_SUCCESS)
        return;
    size_t size = info->descriptorUpdateEntryCount * sizeof *info->pDescriptorUpdateEntries;
    objects_lock();
    LayerTemplate *template = objects_add(call->device, CLASS_VkDescriptorUpdateTemplate,
                                          HANDLE(*args->pDescriptorUpdateTemplate), sizeof *template + size);
    if (template && size) {
        template->bind_point = info->pipelineBindPoint;
        template->count = info->descriptorUpdateEntryCount;
        memcpy(template->entries, info->pDescriptorUpdateEntries, size);
    }
    objects_unlock();
}

void updates_apply_template(const LayerCall *call)
{
    const vkUpdateDescriptorSetWithTemplate_args *args = call->args;
    dispatch_forward(call, call->args);
    objects_share();
    const LayerTemplate *template =
        objects_find(call->device, CLASS_VkDescriptorUpdateTemplate, HANDLE(args->descriptorUpdateTemplate));
    LayerSet *set = objects_find(call->device, CLASS_VkDescriptorSet, HANDLE(args->descriptorSet));
    for (uint32_t i = 0; template && i < template->count; i++)
        store(set, &template->entries[i], args->pData);
    objects_unshare();
}
