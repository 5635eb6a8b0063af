#include "capture/vulkan/descriptors/decode.h"

#include "capture/vulkan/base/chain.h"
#include "capture/vulkan/base/hash.h"
#include "capture/vulkan/objects/frame.h"
#include "capture/vulkan/objects/lifetime.h"
#include "capture/vulkan/structures/structure.h"

#include <string.h>

#define INVENTED_HANDLES UINT64_C(0xf2c0000000000000)

enum { MOST_PLANES = 3 };

static Writer invented; /* pointers to LayerObjects */
static Map texel_views; /* from a hash of what each shows to its LayerView */

static uint32_t mutable_types(const VkDescriptorSetLayoutCreateInfo *info, uint32_t index)
{
    const VkMutableDescriptorTypeCreateInfoEXT *lists =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_MUTABLE_DESCRIPTOR_TYPE_CREATE_INFO_EXT);
    const VkMutableDescriptorTypeListEXT *list =
        lists && index < lists->mutableDescriptorTypeListCount ? &lists->pMutableDescriptorTypeLists[index] : NULL;
    uint32_t types = 0;
    for (uint32_t i = 0; list && i < list->descriptorTypeCount; i++)
        types |= catalog_bit(list->pDescriptorTypes[i]);
    return types;
}

static bool converts_colours(const LayerDevice *device, const VkDescriptorSetLayoutBinding *given)
{
    for (uint32_t i = 0; i < given->descriptorCount; i++) {
        const LayerObject *sampler = objects_find(device, CLASS_VkSampler, HANDLE(given->pImmutableSamplers[i]));
        for (size_t part = 0; sampler && part < sampler->part_count; part++)
            if (sampler->parts[part]->class_index == CLASS_VkSamplerYcbcrConversion)
                return true;
    }
    return false;
}

/* An image with several planes may take a descriptor for each, which the room before the next binding shows. */
static uint32_t descriptors_for_each(const LayerSetLayout *layout, const LayerBinding *binding)
{
    VkDeviceSize end;
    const LayerDevice *device = layout->object.device;
    NEXT(device, vkGetDescriptorSetLayoutSizeEXT)(device->handle, (VkDescriptorSetLayout)layout->object.handle, &end);
    for (const LayerBinding *it = layout->bindings; it < layout->bindings + layout->count; it++)
        end = it->offset > binding->offset && it->offset < end ? it->offset : end;
    VkDeviceSize room = (end - binding->offset) / binding->count / binding->stride;
    return room > MOST_PLANES ? MOST_PLANES : room ? (uint32_t)room : 1;
}

static void measure_layout(LayerSetLayout *layout, const VkDescriptorSetLayoutCreateInfo *info)
{
    LayerDevice *device = layout->object.device;
    const DescriptorSizes *sizes = catalog_sizes(device);
    layout->in_buffers = sizes != NULL;
    for (uint32_t i = 0; sizes && i < info->bindingCount; i++) {
        LayerBinding *binding = (LayerBinding *)sets_find_binding(layout, info->pBindings[i].binding);
        if (binding->count)
            NEXT(device, vkGetDescriptorSetLayoutBindingOffsetEXT)
        (device->handle, (VkDescriptorSetLayout)layout->object.handle, binding->number, &binding->offset);
        binding->types =
            binding->type == VK_DESCRIPTOR_TYPE_MUTABLE_EXT ? mutable_types(info, i) : catalog_bit(binding->type);
        binding->stride = 1;
        for (uint32_t type = 0; type < CATALOG_TYPES; type++)
            if (binding->types >> type & 1 && sizes->of_type[type] > binding->stride)
                binding->stride = sizes->of_type[type];
        if (binding->type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER && sizes->splits_combined)
            binding->stride = sizes->of_type[VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE];
    }
    for (uint32_t i = 0; sizes && !sizes->splits_combined && i < info->bindingCount; i++) {
        LayerBinding *binding = (LayerBinding *)sets_find_binding(layout, info->pBindings[i].binding);
        if (binding->immutable && converts_colours(device, &info->pBindings[i]))
            binding->stride *= descriptors_for_each(layout, binding);
    }
}

void decode_create_layout(const LayerCall *call)
{
    const vkCreateDescriptorSetLayout_args *args = call->args;
    sets_create_layout(call);
    VkDescriptorSetLayoutCreateFlags flags = args->pCreateInfo->flags;
    if (args->result != VK_SUCCESS || !(flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_DESCRIPTOR_BUFFER_BIT_EXT) ||
        flags & (VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR |
                 VK_DESCRIPTOR_SET_LAYOUT_CREATE_EMBEDDED_IMMUTABLE_SAMPLERS_BIT_EXT))
        return;
    objects_lock();
    LayerSetLayout *layout = objects_find(call->device, CLASS_VkDescriptorSetLayout, HANDLE(*args->pSetLayout));
    if (layout) {
        /* A replay places a set when it is first submitted, which may be after the layout's end. */
        layout->object.outlasts_frame = true;
        measure_layout(layout, args->pCreateInfo);
    }
    objects_unlock();
}

BindingBytes decode_locate(LayerResource *buffer, VkDeviceSize set_offset, const LayerBinding *binding)
{
    const DescriptorSizes *sizes = catalog_sizes(buffer->object.device);
    BindingBytes it = {.binding = binding};
    if (binding->type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER && sizes->splits_combined) {
        it.samplers = (size_t)binding->count * binding->stride;
        it.sampler_size = sizes->of_type[VK_DESCRIPTOR_TYPE_SAMPLER];
    }
    size_t last_stride = it.sampler_size ? it.sampler_size : binding->stride;
    Range range = resource_clip(buffer->size, set_offset + binding->offset, it.samplers + binding->count * last_stride);
    size_t size = range.end - range.begin;
    it.length = size > it.samplers ? (uint32_t)((size - it.samplers) / last_stride) : 0;
    it.range = (Range){range.begin, it.length ? range.begin + it.samplers + it.length * last_stride : range.begin};
    return it;
}

bool decode_is_same(const BindingBytes *it, uint32_t element, const uint8_t *other, uint32_t other_element,
                    uint32_t count)
{
    size_t stride = it->binding->stride;
    return memcmp(it->bytes + element * stride, other + other_element * stride, count * stride) == 0 &&
           memcmp(it->bytes + it->samplers + element * it->sampler_size,
                  other + it->samplers + other_element * it->sampler_size, count * it->sampler_size) == 0;
}

void *decode_invent(LayerDevice *device, uint32_t class_index, size_t size)
{
    LayerObject *object = objects_add(device, class_index, INVENTED_HANDLES | objects_now(), size);
    if (object)
        frame_append(&invented, (const void *)&object, sizeof(LayerObject *));
    else
        spool_abandon("memory ran out; try again with more");
    return object;
}

static const LayerView *texel_view(LayerResource *buffer, const CatalogEntry *entry)
{
    uint64_t key = HASH(buffer->object.id, entry->address, entry->range, entry->format_or_layout);
    LayerDevice *device = buffer->object.device;
    LayerView *view = map_get(&texel_views, key);
    if (view || !(view = decode_invent(device, CLASS_VkBufferView, sizeof *view)))
        return view;
    view->resource = buffer;
    VkBufferViewCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                   .buffer = (VkBuffer)buffer->object.handle,
                                   .format = (VkFormat)entry->format_or_layout,
                                   .offset = entry->address - buffer->address,
                                   .range = entry->range};
    VkBufferView handle = (VkBufferView)view->object.handle;
    lifetime_describe(&view->object, CMD_vkCreateBufferView,
                      &(vkCreateBufferView_args){device->handle, &info, NULL, &handle, VK_SUCCESS},
                      frame_has_made(&buffer->object) ? PHASE_FRAME : PHASE_CREATE);
    map_put(&texel_views, key, view);
    return view;
}

LayerDescriptor decode_entry(LayerDevice *device, const CatalogEntry *entry)
{
    LayerDescriptor descriptor = {.type = entry->type};
    DescriptorKind kind = descriptor_kind(entry->type);
    LayerResource *buffer =
        kind == DESCRIPTOR_BUFFER || kind == DESCRIPTOR_TEXELS ? catalog_buffer(device, entry) : NULL;
    const LayerView *view = buffer && kind == DESCRIPTOR_TEXELS ? texel_view(buffer, entry) : NULL;
    const LayerStructure *structure =
        kind == DESCRIPTOR_STRUCTURE ? structure_at_address(device, entry->address, entry->given_at) : NULL;
    if (structure)
        descriptor.structure = (VkAccelerationStructureKHR)structure->resource.object.handle;
    else if (kind == DESCRIPTOR_IMAGE)
        descriptor.image = (VkDescriptorImageInfo){entry->sampler, entry->view, (VkImageLayout)entry->format_or_layout};
    else if (view)
        descriptor.texels = (VkBufferView)view->object.handle;
    else if (buffer && kind == DESCRIPTOR_BUFFER)
        descriptor.buffer =
            (VkDescriptorBufferInfo){(VkBuffer)buffer->object.handle, entry->address - buffer->address, entry->range};
    else if (kind == DESCRIPTOR_BUFFER)
        descriptor.buffer.range = VK_WHOLE_SIZE;
    descriptor.written_at = descriptor.stored_at = objects_now();
    return descriptor;
}

static bool find_combined(const LayerDevice *device, const BindingBytes *it, uint32_t element, CatalogEntry *found)
{
    CatalogEntry sampler = {0};
    if (!catalog_find(device, catalog_bit(VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE),
                      it->bytes + (size_t)element * it->binding->stride, found))
        return false;
    found->type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    catalog_find(device, catalog_bit(VK_DESCRIPTOR_TYPE_SAMPLER), it->bytes + it->samplers + element * it->sampler_size,
                 &sampler);
    found->sampler = sampler.sampler;
    return true;
}

LayerDescriptor decode_element(LayerDevice *device, const BindingBytes *it, uint32_t element, uint32_t types)
{
    const LayerBinding *binding = it->binding;
    const uint8_t *bytes = it->bytes + (size_t)element * binding->stride;
    CatalogEntry entry;
    bool found = it->sampler_size ? find_combined(device, it, element, &entry)
                                  : catalog_find(device, binding->types & types, bytes, &entry) ||
                                        catalog_find(device, binding->types & ~types, bytes, &entry);
    LayerDescriptor descriptor = found ? decode_entry(device, &entry) : (LayerDescriptor){0};
    if (binding->immutable)
        descriptor.image.sampler = VK_NULL_HANDLE;
    return descriptor_is_valid(device, &descriptor, binding->immutable) ? descriptor : (LayerDescriptor){0};
}

static bool was_made(const LayerDevice *device, uint32_t class_index, uint64_t handle)
{
    const LayerObject *object = objects_find(device, class_index, handle);
    return object && frame_has_made(object);
}

bool decode_is_new(const LayerDevice *device, const LayerDescriptor *descriptor)
{
    if (descriptor_kind(descriptor->type) == DESCRIPTOR_IMAGE)
        return was_made(device, CLASS_VkImageView, HANDLE(descriptor->image.imageView)) ||
               was_made(device, CLASS_VkSampler, HANDLE(descriptor->image.sampler));
    if (descriptor_kind(descriptor->type) == DESCRIPTOR_STRUCTURE)
        return was_made(device, CLASS_VkAccelerationStructureKHR, HANDLE(descriptor->structure));
    const LayerResource *buffer = descriptor_resource(device, descriptor);
    return buffer && frame_has_made(&buffer->object);
}

void decode_end_frame(void)
{
    for (size_t at = 0; at < invented.size; at += sizeof(LayerObject *))
        objects_remove(*(LayerObject **)(invented.bytes + at));
    record_writer_finish(&invented);
    map_finish(&texel_views);
}
