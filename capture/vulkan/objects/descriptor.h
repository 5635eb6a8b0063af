/* One descriptor, and the forms in which the program gives it. Only the look-ups need objects_lock(). */
#pragma once

#include "capture/vulkan/objects/resource.h"

typedef enum DescriptorKind {
    DESCRIPTOR_OTHER,
    DESCRIPTOR_IMAGE,
    DESCRIPTOR_BUFFER,
    DESCRIPTOR_TEXELS,
    DESCRIPTOR_BYTES,
    DESCRIPTOR_STRUCTURE,
} DescriptorKind;

typedef struct LayerDescriptor {
    union {
        VkDescriptorImageInfo image;
        VkDescriptorBufferInfo buffer;
        VkBufferView texels;
        VkAccelerationStructureKHR structure;
    };
    uint64_t written_at; /* when the program gave its handles, by the objects' clock; 0 if it never has */
    uint64_t stored_at;  /* when they were put in this place, which a copy does later */
    VkDescriptorType type;
} LayerDescriptor;

static inline DescriptorKind descriptor_kind(VkDescriptorType type)
{
    if (type <= VK_DESCRIPTOR_TYPE_STORAGE_IMAGE || type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT)
        return DESCRIPTOR_IMAGE;
    if (type <= VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER)
        return DESCRIPTOR_TEXELS;
    if (type <= VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC)
        return DESCRIPTOR_BUFFER;
    if (type == VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR)
        return DESCRIPTOR_STRUCTURE;
    return type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK ? DESCRIPTOR_BYTES : DESCRIPTOR_OTHER;
}

/* The size of the structure that a write or a template has for each descriptor of this type. */
size_t descriptor_size(VkDescriptorType type);

static inline bool descriptor_has_sampler(VkDescriptorType type)
{
    return type == VK_DESCRIPTOR_TYPE_SAMPLER || type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
}

static inline bool descriptor_is_dynamic(VkDescriptorType type)
{
    return type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC || type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
}

/* Whether it names no object at all. */
bool descriptor_is_null(const LayerDescriptor *descriptor, bool immutable_sampler);
/* Whether both were written with the same handles, in all that their type does not ignore. */
bool descriptor_equal(const LayerDescriptor *a, const LayerDescriptor *b, bool immutable_sampler);

/* The buffer or image that the descriptor was given, or null if the program has destroyed it or its view. */
LayerResource *descriptor_resource(const LayerDevice *device, const LayerDescriptor *descriptor);
/* The same for a buffer or texel buffer. If there is one, `part` gets its offset and range. */
LayerResource *descriptor_buffer(const LayerDevice *device, const LayerDescriptor *descriptor,
                                 VkDescriptorBufferInfo *part);
/* The same for an acceleration structure; null for any other kind of descriptor. */
struct LayerStructure *descriptor_structure(const LayerDevice *device, const LayerDescriptor *descriptor);
/* Stands for all that descriptor_equal() compares, by the objects' ids. */
uint64_t descriptor_hash(const LayerDevice *device, const LayerDescriptor *descriptor);
/* Whether all that it was given still exists. A descriptor that no shader uses may name what is gone. */
bool descriptor_is_valid(const LayerDevice *device, const LayerDescriptor *descriptor, bool immutable_sampler);
/* Its view and sampler must outlast this submission. */
void descriptor_note_use(const LayerDevice *device, const LayerDescriptor *descriptor, uint64_t submission);

/* Describes a write as an entry of a template, and returns the data that goes with the entry, or null. */
const void *descriptor_entry_of_write(const VkWriteDescriptorSet *write, VkDescriptorUpdateTemplateEntry *entry);
/* Makes a write point to descriptors with no gaps between them. `block` is used for an inline block, and for
 * acceleration structures, whose chained structure is laid out alike. */
void descriptor_point_write(VkWriteDescriptorSet *write, const void *data,
                            VkWriteDescriptorSetInlineUniformBlock *block);
