/* Descriptor sets in a captured frame: what the replay must write into them, and what they lead to. */
#include "capture/vulkan/contents.h"
#include "capture/vulkan/descriptors.h"
#include "capture/vulkan/frame.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_UNIFORMS = 65536 };

/* The object that the handle meant, if the program still has it. */
static void *find_meant(const Device *device, uint32_t class_index, uint64_t handle, const Descriptor *descriptor)
{
    Object *object = objects_find(device, class_index, handle);
    return object && object->id <= descriptor->meant ? object : NULL;
}

static uint64_t handle_of(const Descriptor *descriptor)
{
    switch (descriptor_kind(descriptor->type)) {
    case DESCRIPTOR_BUFFER:
        return HANDLE(descriptor->buffer.buffer);
    case DESCRIPTOR_TEXELS:
        return HANDLE(descriptor->texels);
    default:
        return descriptor->type == VK_DESCRIPTOR_TYPE_SAMPLER ? 0 : HANDLE(descriptor->image.imageView);
    }
}

static Resource *resource_of(const Device *device, const Descriptor *descriptor)
{
    DescriptorKind kind = descriptor_kind(descriptor->type);
    if (kind == DESCRIPTOR_BUFFER)
        return find_meant(device, CLASS_VkBuffer, handle_of(descriptor), descriptor);
    const View *view = find_meant(device, kind == DESCRIPTOR_TEXELS ? CLASS_VkBufferView : CLASS_VkImageView,
                                  handle_of(descriptor), descriptor);
    return view ? view->resource : NULL;
}

/* One that no shader uses may name what is gone. It is left unwritten. */
static bool is_valid(const Device *device, const Binding *binding, const Descriptor *descriptor)
{
    bool needs_sampler = descriptor_has_sampler(descriptor->type) && !binding->immutable;
    if (!descriptor->meant || (descriptor->type == VK_DESCRIPTOR_TYPE_SAMPLER && binding->immutable) ||
        (needs_sampler && !find_meant(device, CLASS_VkSampler, HANDLE(descriptor->image.sampler), descriptor)))
        return false;
    return !handle_of(descriptor) || resource_is_usable(resource_of(device, descriptor));
}

static void record_write(Set *set, VkWriteDescriptorSet write, const void *data, Phase phase)
{
    Device *device = set->object.device;
    VkWriteDescriptorSetInlineUniformBlock block;
    write.dstSet = (VkDescriptorSet)set->object.handle;
    descriptors_point_write(&write, data, &block);
    vkUpdateDescriptorSets_args args = {
        .device = device->handle, .descriptorWriteCount = 1, .pDescriptorWrites = &write};
    frame_record(device, frame_tag(&set->object, phase), CMD_vkUpdateDescriptorSets, &args);
}

static void record_run(Set *set, const Binding *binding, uint32_t first, uint32_t count, Phase phase)
{
    const Descriptor *descriptors = &set->descriptors[binding->first + first];
    size_t size = descriptor_size(descriptors->type);
    uint8_t *packed = malloc(count * size + 1);
    if (!packed) {
        spool_abandon("memory ran out; try again with more");
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        Descriptor descriptor = descriptors[i];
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

static bool is_wanted(const Set *set, const Binding *binding, const Descriptor *descriptor, Phase phase)
{
    return (phase == PHASE_FRAME || descriptor->stored < frame_start) &&
           is_valid(set->object.device, binding, descriptor);
}

void bound_record(Set *set, const Binding *binding, uint32_t first, uint32_t count, Phase phase)
{
    if (phase == PHASE_FRAME && set->changed != frame_start) {
        set->changed = frame_start;
        frame_note_change(&set->object, PHASE_STATE);
    }
    const Descriptor *descriptors = &set->descriptors[binding->first];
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

void bound_describe(Set *set)
{
    if (set->described == frame_start || frame_has_made(&set->object))
        return;
    set->described = frame_start;
    for (const Binding *binding = set->layout->bindings; binding < set->layout->bindings + set->layout->count;
         binding++)
        if (binding_length(set, binding))
            bound_record(set, binding, 0, binding_length(set, binding), PHASE_STATE);
}

static void reach_descriptor(const Device *device, const Descriptor *descriptor, uint32_t dynamic_offset)
{
    Resource *resource = descriptor->meant ? resource_of(device, descriptor) : NULL;
    if (!resource || !resource_is_usable(resource))
        return;
    VkDeviceSize offset = descriptor->buffer.offset + dynamic_offset;
    switch (descriptor->type) {
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER:
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC:
        if (descriptor->buffer.range <= LARGEST_UNIFORMS || resource->size - offset <= LARGEST_UNIFORMS)
            contents_reach_range(resource, offset, descriptor->buffer.range);
        else
            contents_reach(resource, USE_READ);
        break;
    case VK_DESCRIPTOR_TYPE_STORAGE_IMAGE:
    case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC:
        contents_reach(resource, USE_READ | USE_WRITE);
        break;
    default:
        contents_reach(resource, USE_READ);
    }
}

const uint32_t *bound_reach(Set *set, uint64_t submission, const uint32_t *dynamic_offsets)
{
    bool again = set->reached == submission;
    if (again && !set->layout->has_dynamic)
        return dynamic_offsets;
    set->reached = submission;
    bound_describe(set);
    for (const Binding *binding = set->layout->bindings; binding < set->layout->bindings + set->layout->count;
         binding++) {
        bool dynamic = binding->type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC ||
                       binding->type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
        if (binding->type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK || (again && !dynamic))
            continue;
        for (uint32_t i = 0; i < binding_length(set, binding); i++)
            reach_descriptor(set->object.device, &set->descriptors[binding->first + i],
                             dynamic && dynamic_offsets ? *dynamic_offsets++ : 0);
    }
    return dynamic_offsets;
}

void bound_reach_pushed(Device *device, const VkWriteDescriptorSet *write)
{
    VkDescriptorUpdateTemplateEntry entry;
    const uint8_t *data = descriptors_of_write(write, &entry);
    for (uint32_t i = 0;
         data && descriptor_kind(write->descriptorType) != DESCRIPTOR_BYTES && i < entry.descriptorCount; i++) {
        Descriptor descriptor = {.meant = UINT64_MAX, .type = write->descriptorType};
        memcpy(&descriptor, data + i * entry.stride, entry.stride);
        reach_descriptor(device, &descriptor, 0);
    }
}
