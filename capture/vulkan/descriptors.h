/* What each descriptor set holds. All need objects_lock(). */
#pragma once

#include "capture/vulkan/objects.h"

typedef enum DescriptorKind {
    DESCRIPTOR_OTHER,
    DESCRIPTOR_IMAGE,
    DESCRIPTOR_BUFFER,
    DESCRIPTOR_TEXELS,
    DESCRIPTOR_BYTES
} DescriptorKind;

DescriptorKind descriptor_kind(VkDescriptorType type);
/* Of the structure that a write or a template has for each. */
size_t descriptor_size(VkDescriptorType type);

static inline bool descriptor_has_sampler(VkDescriptorType type)
{
    return type == VK_DESCRIPTOR_TYPE_SAMPLER || type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
}

typedef struct Descriptor {
    union {
        VkDescriptorImageInfo image;
        VkDescriptorBufferInfo buffer;
        VkBufferView texels;
    };
    uint64_t meant;  /* when its handles were given, by the objects' clock; 0 if they never were */
    uint64_t stored; /* when they were put here */
    VkDescriptorType type;
} Descriptor;

typedef struct Binding {
    uint32_t number, count;
    VkDescriptorType type;
    bool immutable, variable;
    size_t first; /* of its Descriptors. An inline block's bytes take the room of some. */
} Binding;

typedef struct SetLayout {
    Object object;
    uint32_t count;
    bool has_dynamic;
    Binding bindings[]; /* by number */
} SetLayout;

typedef struct Set {
    Object object;
    SetLayout *layout;
    struct Pool *pool;
    struct Set *previous, *next; /* in the pool */
    uint32_t variable_count;
    uint64_t described, changed; /* the frame_start of the capture that last recorded these */
    uint64_t reached;            /* the submission that last did */
    Descriptor descriptors[];
} Set;

static inline uint32_t binding_length(const Set *set, const Binding *binding)
{
    return binding->variable ? set->variable_count : binding->count;
}

/* Stores descriptors as an entry of a template gives them, going on into the following bindings. */
void descriptors_store(Set *set, const VkDescriptorUpdateTemplateEntry *entry, const void *data);
/* The write's descriptors, as for descriptors_store(). */
const void *descriptors_of_write(const VkWriteDescriptorSet *write, VkDescriptorUpdateTemplateEntry *entry);
/* Makes a write point to descriptors with no gaps between them. `block` is used for an inline block. */
void descriptors_point_write(VkWriteDescriptorSet *write, const void *data,
                             VkWriteDescriptorSetInlineUniformBlock *block);

/* bound.c: sets in a captured frame. */

/* Records a write of the set's descriptors as they are now. */
void bound_record(Set *set, const Binding *binding, uint32_t first, uint32_t count, Phase phase);
/* Records the descriptors that the set has had since before the frame, once. */
void bound_describe(Set *set);
/* Reaches all that the set names. Returns the dynamic offsets that follow its own. */
const uint32_t *bound_reach(Set *set, uint64_t submission, const uint32_t *dynamic_offsets);
void bound_reach_pushed(Device *device, const VkWriteDescriptorSet *write);
