#include "vulkan/placed/offsets.h"

#include <stdlib.h>
#include <string.h>

#ifdef VK_EXT_descriptor_buffer

enum { MOST_PLANES = 3 };

typedef struct {
    HarnessRecord record;
    VkPhysicalDeviceDescriptorBufferPropertiesEXT properties;
} DeviceRecord;

typedef struct {
    HarnessRecord record;
    PlacedLayout *layout;
} LayoutRecord;

bool offsets_any_pushed;

static PFN_vkCreateDescriptorSetLayout next_create_layout;
static PFN_vkDestroyDescriptorSetLayout next_destroy_layout;
static PFN_vkCreateSampler next_create_sampler;

const VkPhysicalDeviceDescriptorBufferPropertiesEXT *offsets_properties(const HarnessDevice *device)
{
    DeviceRecord *it = records_lookup(PLACED(VK_OBJECT_TYPE_PHYSICAL_DEVICE), (uint64_t)device->handle);
    if (it)
        return &it->properties;
    it = records_add(PLACED(VK_OBJECT_TYPE_PHYSICAL_DEVICE), (uint64_t)device->handle, device->handle, sizeof *it);
    it->properties.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_BUFFER_PROPERTIES_EXT;
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = &it->properties};
    (vkGetPhysicalDeviceProperties2KHR ? vkGetPhysicalDeviceProperties2KHR
                                       : vkGetPhysicalDeviceProperties2)(device->physical, &all);
    return &it->properties;
}

size_t offsets_descriptor_size(const HarnessDevice *device, VkDescriptorType type)
{
    const VkPhysicalDeviceDescriptorBufferPropertiesEXT *it = offsets_properties(device);
    bool robust = device->has_robust_buffers;
    switch (type) {
    case VK_DESCRIPTOR_TYPE_SAMPLER:
        return it->samplerDescriptorSize;
    case VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER:
        return it->combinedImageSamplerDescriptorSize;
    case VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE:
        return it->sampledImageDescriptorSize;
    case VK_DESCRIPTOR_TYPE_STORAGE_IMAGE:
        return it->storageImageDescriptorSize;
    case VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER:
        return robust ? it->robustUniformTexelBufferDescriptorSize : it->uniformTexelBufferDescriptorSize;
    case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER:
        return robust ? it->robustStorageTexelBufferDescriptorSize : it->storageTexelBufferDescriptorSize;
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER:
        return robust ? it->robustUniformBufferDescriptorSize : it->uniformBufferDescriptorSize;
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER:
        return robust ? it->robustStorageBufferDescriptorSize : it->storageBufferDescriptorSize;
    case VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT:
        return it->inputAttachmentDescriptorSize;
    case VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR:
        return it->accelerationStructureDescriptorSize;
    default:
        return 1;
    }
}

static bool has_sampler(VkDescriptorType type)
{
    return type == VK_DESCRIPTOR_TYPE_SAMPLER || type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
}

/* A mutable descriptor is as long as the longest of its types. */
static void note_types(const HarnessDevice *device, PlacedLayout *layout, PlacedBinding *binding,
                       const VkDescriptorSetLayoutCreateInfo *info)
{
    const VkMutableDescriptorTypeCreateInfoEXT *lists =
        commands_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_MUTABLE_DESCRIPTOR_TYPE_CREATE_INFO_EXT);
    VkMutableDescriptorTypeListEXT list = {1, &binding->type};
    if (binding->type == VK_DESCRIPTOR_TYPE_MUTABLE_EXT && lists)
        list = lists->pMutableDescriptorTypeLists[binding - layout->bindings];
    for (uint32_t i = 0; i < list.descriptorTypeCount; i++) {
        size_t size = offsets_descriptor_size(device, list.pDescriptorTypes[i]);
        binding->stride = size > binding->stride ? size : binding->stride;
        layout->has_samplers |= has_sampler(list.pDescriptorTypes[i]);
    }
    if (binding->type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER &&
        !offsets_properties(device)->combinedImageSamplerDescriptorSingleArray) {
        binding->stride = offsets_descriptor_size(device, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE);
        binding->split_at = binding->offset + binding->count * binding->stride;
    }
}

/* An image with several planes may take a descriptor for each, which the room before the next binding shows. */
static void widen_for_planes(const PlacedLayout *layout, PlacedBinding *binding)
{
    bool converts = false;
    for (uint32_t i = 0; binding->immutable && !binding->split_at && i < binding->count; i++)
        converts |= records_lookup(PLACED(VK_OBJECT_TYPE_SAMPLER), (uint64_t)binding->immutable[i]) != NULL;
    if (!converts)
        return;
    VkDeviceSize end = layout->size;
    for (const PlacedBinding *it = layout->bindings; it < layout->bindings + layout->count; it++)
        end = it->offset > binding->offset && it->offset < end ? it->offset : end;
    VkDeviceSize room = (end - binding->offset) / binding->count / binding->stride;
    binding->stride *= room > MOST_PLANES ? MOST_PLANES : room ? room : 1;
}

static PlacedLayout *measure(const HarnessDevice *device, VkDescriptorSetLayout handle,
                             const VkDescriptorSetLayoutCreateInfo *info)
{
    const VkDescriptorSetLayoutBindingFlagsCreateInfo *flags =
        commands_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO);
    PlacedLayout *layout = harness_allocate(sizeof *layout + info->bindingCount * sizeof *layout->bindings);
    layout->users = 1;
    layout->count = info->bindingCount;
    vkGetDescriptorSetLayoutSizeEXT(device->handle, handle, &layout->size);
    for (uint32_t i = 0; i < info->bindingCount; i++) {
        const VkDescriptorSetLayoutBinding *given = &info->pBindings[i];
        PlacedBinding *binding = &layout->bindings[i];
        *binding = (PlacedBinding){given->binding, given->descriptorCount, .type = given->descriptorType};
        if (!binding->count)
            continue;
        vkGetDescriptorSetLayoutBindingOffsetEXT(device->handle, handle, binding->number, &binding->offset);
        note_types(device, layout, binding, info);
        size_t size = binding->count * sizeof(VkSampler);
        if (has_sampler(binding->type) && given->pImmutableSamplers)
            binding->immutable =
                (const VkSampler *)memcpy(harness_allocate(size), (const void *)given->pImmutableSamplers, size);
        if (flags && flags->bindingCount &&
            flags->pBindingFlags[i] & VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT)
            layout->variable = binding;
    }
    for (uint32_t i = 0; i < layout->count; i++)
        widen_for_planes(layout, &layout->bindings[i]);
    return layout;
}

static VkResult create_layout(VkDevice device, const VkDescriptorSetLayoutCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkDescriptorSetLayout *handle)
{
    VkResult result = next_create_layout(device, info, allocator, handle);
    if (result != VK_SUCCESS || !(info->flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_DESCRIPTOR_BUFFER_BIT_EXT))
        return result;
    if (info->flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR) {
        offsets_any_pushed = true;
    } else if (!(info->flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_EMBEDDED_IMMUTABLE_SAMPLERS_BIT_EXT)) {
        require_extension(device, "VK_EXT_descriptor_buffer");
        LayoutRecord *it =
            records_add(PLACED(VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT), (uint64_t)*handle, device, sizeof *it);
        it->layout = measure(it->record.device, *handle, info);
    }
    return result;
}

static void destroy_layout(VkDevice device, VkDescriptorSetLayout handle, const VkAllocationCallbacks *allocator)
{
    LayoutRecord *it = records_lookup(PLACED(VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT), (uint64_t)handle);
    if (it) {
        offsets_drop_layout(it->layout);
        records_remove(it);
    }
    next_destroy_layout(device, handle, allocator);
}

/* A sampler has a record if it converts from YCbCr. */
static VkResult create_sampler(VkDevice device, const VkSamplerCreateInfo *info, const VkAllocationCallbacks *allocator,
                               VkSampler *handle)
{
    VkResult result = next_create_sampler(device, info, allocator, handle);
    HarnessRecord *earlier = records_lookup(PLACED(VK_OBJECT_TYPE_SAMPLER), (uint64_t)*handle);
    if (earlier)
        records_remove(earlier);
    if (commands_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_SAMPLER_YCBCR_CONVERSION_INFO))
        records_add(PLACED(VK_OBJECT_TYPE_SAMPLER), (uint64_t)*handle, device, sizeof(HarnessRecord));
    return result;
}

void offsets_track(void)
{
    INTERCEPT(vkCreateDescriptorSetLayout, create_layout, next_create_layout);
    INTERCEPT(vkDestroyDescriptorSetLayout, destroy_layout, next_destroy_layout);
    INTERCEPT(vkCreateSampler, create_sampler, next_create_sampler);
}

PlacedLayout *offsets_take_layout(VkDescriptorSetLayout handle, HarnessDevice **device)
{
    const LayoutRecord *it = records_lookup(PLACED(VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT), (uint64_t)handle);
    if (!it)
        harness_fail("place_descriptor_set() needs a layout that is made for descriptor buffers; for any other, call "
                     "allocate_descriptor_set()");
    *device = it->record.device;
    it->layout->users++;
    return it->layout;
}

void offsets_drop_layout(PlacedLayout *layout)
{
    if (--layout->users)
        return;
    for (uint32_t i = 0; i < layout->count; i++)
        free((void *)layout->bindings[i].immutable);
    free(layout);
}

#endif
