#include "capture/vulkan/objects/updates.h"

#include "capture/vulkan/objects/frame.h"

#include <stdlib.h>
#include <string.h>

static void record_write(LayerSet *set, VkWriteDescriptorSet write, const void *data, Phase phase)
{
    LayerDevice *device = set->object.device;
    VkWriteDescriptorSetInlineUniformBlock block;
    write.dstSet = (VkDescriptorSet)set->object.handle;
    descriptor_point_write(&write, data, &block);
    vkUpdateDescriptorSets_args args = {
        .device = device->handle, .descriptorWriteCount = 1, .pDescriptorWrites = &write};
    frame_record(device, frame_tag(&set->object, phase), CMD_vkUpdateDescriptorSets, &args);
}

static void record_run(LayerSet *set, const LayerBinding *binding, uint32_t first, uint32_t count, Phase phase)
{
    const LayerDescriptor *descriptors = &set->descriptors[binding->first + first];
    size_t size = descriptor_size(descriptors->type);
    uint8_t *packed = malloc(count * size + 1);
    if (!packed) {
        spool_abandon("memory ran out; try again with more");
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        LayerDescriptor descriptor = descriptors[i];
        if (binding->immutable)
            descriptor.image.sampler = VK_NULL_HANDLE;
        memcpy(packed + i * size, &descriptor, size);
    }
    VkWriteDescriptorSet write = {.dstBinding = binding->number,
                                  .dstArrayElement = first,
                                  .descriptorCount = count,
                                  .descriptorType = descriptors->type};
    record_write(set, write, packed, phase);
    free(packed);
}

static bool is_wanted(const LayerSet *set, const LayerBinding *binding, const LayerDescriptor *descriptor, Phase phase)
{
    return (phase == PHASE_FRAME || descriptor->stored_at < frame_start) &&
           descriptor_is_valid(set->object.device, descriptor, binding->immutable);
}

/* Records a write of these descriptors as they are now. Those that are not valid are left unwritten. */
static void record_descriptors(LayerSet *set, const LayerBinding *binding, uint32_t first, uint32_t count, Phase phase)
{
    if (phase == PHASE_FRAME && set->changed != frame_start) {
        set->changed = frame_start;
        frame_note_change(&set->object, PHASE_STATE);
    }
    const LayerDescriptor *descriptors = &set->descriptors[binding->first];
    if (binding->type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK) {
        VkWriteDescriptorSet write = {.dstBinding = binding->number,
                                      .dstArrayElement = first,
                                      .descriptorCount = count,
                                      .descriptorType = binding->type};
        record_write(set, write, (const uint8_t *)descriptors + first, phase);
        return;
    }
    for (uint32_t start = first, end; start < first + count; start = end) {
        end = start + 1;
        if (!is_wanted(set, binding, &descriptors[start], phase))
            continue;
        while (end < first + count && descriptors[end].type == descriptors[start].type &&
               is_wanted(set, binding, &descriptors[end], phase))
            end++;
        record_run(set, binding, start, end - start, phase);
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
            record_descriptors(set, binding, 0, sets_binding_length(set, binding), PHASE_STATE);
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

static LayerDescriptor *cursor_descriptors(const SetCursor *at)
{
    return &at->set->descriptors[at->binding->first + at->element];
}

static void advance_after_store(SetCursor *at, uint32_t count)
{
    if (frame_is_open() && !at->set->layout->host_only)
        record_descriptors(at->set, at->binding, at->element, count, PHASE_FRAME);
    at->element += count;
}

/* Stores descriptors as an entry of a template gives them. */
static void store(LayerSet *set, const VkDescriptorUpdateTemplateEntry *entry, const void *data)
{
    DescriptorKind kind = descriptor_kind(entry->descriptorType);
    if (!set || !data || kind == DESCRIPTOR_OTHER)
        return;
    const uint8_t *source = (const uint8_t *)data + entry->offset;
    uint64_t now = objects_now();
    SetCursor at = cursor_at(set, entry->dstBinding, entry->dstArrayElement);
    for (uint32_t left = entry->descriptorCount, run; (run = cursor_run(&at, left)); left -= run) {
        if (kind == DESCRIPTOR_BYTES)
            memcpy(cursor_bytes(&at), source + (entry->descriptorCount - left), run);
        for (uint32_t i = 0; kind != DESCRIPTOR_BYTES && i < run; i++, source += entry->stride) {
            LayerDescriptor *descriptor = cursor_descriptors(&at) + i;
            if (kind == DESCRIPTOR_TEXELS)
                memcpy((void *)&descriptor->texels, source, sizeof(VkBufferView));
            else
                memcpy(&descriptor->buffer, source, sizeof descriptor->buffer);
            descriptor->written_at = descriptor->stored_at = now;
            descriptor->type = entry->descriptorType;
        }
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
        if (bytes)
            memmove(cursor_bytes(&to), cursor_bytes(&from), run);
        for (uint32_t i = 0; !bytes && i < run; i++) {
            cursor_descriptors(&to)[i] = cursor_descriptors(&from)[i];
            cursor_descriptors(&to)[i].stored_at = objects_now();
        }
        from.element += run;
        advance_after_store(&to, run);
    }
}

void updates_write_and_copy(const LayerCall *call)
{
    const vkUpdateDescriptorSets_args *args = call->args;
    dispatch_forward(call, call->args);
    objects_lock();
    for (uint32_t i = 0; i < args->descriptorWriteCount; i++) {
        const VkWriteDescriptorSet *write = &args->pDescriptorWrites[i];
        VkDescriptorUpdateTemplateEntry entry;
        const void *data = descriptor_entry_of_write(write, &entry);
        store(objects_find(call->device, CLASS_VkDescriptorSet, HANDLE(write->dstSet)), &entry, data);
    }
    for (uint32_t i = 0; i < args->descriptorCopyCount; i++)
        copy(call->device, &args->pDescriptorCopies[i]);
    objects_unlock();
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
    objects_lock();
    const LayerTemplate *template =
        objects_find(call->device, CLASS_VkDescriptorUpdateTemplate, HANDLE(args->descriptorUpdateTemplate));
    LayerSet *set = objects_find(call->device, CLASS_VkDescriptorSet, HANDLE(args->descriptorSet));
    for (uint32_t i = 0; template && i < template->count; i++)
        store(set, &template->entries[i], args->pData);
    objects_unlock();
}
