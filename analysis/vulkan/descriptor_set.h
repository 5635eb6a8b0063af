/* The descriptors in one set, as the calls of a project wrote them. A write is taken to stay within its binding. */
#pragma once

#include "common/ir/value.h"

/* Elements in a row that hold the same descriptor, or bytes of an inline uniform block that one write gave. */
typedef struct WrittenDescriptor {
    uint32_t binding, element, count;
    uint32_t origin; /* the element that the write began at, before later ones covered some */
    bool is_dynamic; /* a bind adds an offset to it */
    /* A VkDescriptorImageInfo, a VkDescriptorBufferInfo, a VkBufferView, a structure or a
     * VkWriteDescriptorSetInlineUniformBlock. */
    Value *value;
} WrittenDescriptor;

typedef struct TrackedSet {
    const Value
        *layout;        /* its VkDescriptorSetLayoutCreateInfo; null if that is not known, and for pushed descriptors */
    GTree *descriptors; /* the keys are WrittenDescriptor, by binding and then element */
} TrackedSet;

/* Begins with the descriptors of `copied`, which may be null. */
void descriptor_set_init(TrackedSet *set, const Value *layout, const TrackedSet *copied);
void descriptor_set_finish(TrackedSet *set);

/* Applies a VkWriteDescriptorSet, each of whose descriptors fills `repeats` elements. They live in the arena. */
void descriptor_set_write(TrackedSet *set, Arena *arena, const Value *write, uint32_t repeats);
/* The binding's first descriptor, or with `after` the next. Null at the end. */
const WrittenDescriptor *descriptor_set_next(const TrackedSet *set, uint32_t binding, const WrittenDescriptor *after);
/* Null if it was never written. */
const WrittenDescriptor *descriptor_set_find(const TrackedSet *set, uint32_t binding, uint32_t element);
/* The buffer of a VkDescriptorBufferInfo; null for any other descriptor, and for null. */
Object *descriptor_set_buffer(const WrittenDescriptor *descriptor);
/* How many of a bind's dynamic offsets belong to the layout's bindings below this one. */
uint32_t descriptor_set_dynamic_below(const TrackedSet *set, uint64_t binding);
/* Of a VkDescriptorSetLayoutBinding or a VkWriteDescriptorSet. */
bool descriptor_set_is_dynamic(const Value *structure);
