/* Turns the bytes of a set in a descriptor buffer into descriptors, by its layout's offsets and the catalog. */
#pragma once

#include "capture/vulkan/descriptors/catalog.h"
#include "capture/vulkan/objects/sets.h"

/* One binding of a set, as far as its buffer goes. Offsets count from the start of the binding. */
typedef struct BindingBytes {
    const LayerBinding *binding;
    uint32_t length; /* in descriptors; of an inline block, in bytes */
    Range range;     /* in the buffer */
    /* Where combined descriptors are split: the samplers' offset, and the size of each. */
    size_t samplers, sampler_size;
    const uint8_t *bytes; /* for the caller to fill in */
} BindingBytes;

BindingBytes decode_locate(LayerResource *buffer, VkDeviceSize set_offset, const LayerBinding *binding);
/* Whether `count` elements from `element` have the bytes of those from `other_element` in `other`, which is laid out
 * as `bytes` is. */
bool decode_is_same(const BindingBytes *it, uint32_t element, const uint8_t *other, uint32_t other_element,
                    uint32_t count);
/* Unwritten if the bytes match nothing. Where a mutable binding's match several types, those in `types` come first. */
LayerDescriptor decode_element(LayerDevice *device, const BindingBytes *it, uint32_t element, uint32_t types);
/* A texel buffer is given by its address, so the layer describes a view of its own for it, until the frame ends. */
LayerDescriptor decode_entry(LayerDevice *device, const CatalogEntry *entry);
/* Whether the descriptor names something that a replay has only once the frame has begun. */
bool decode_is_new(const LayerDevice *device, const LayerDescriptor *descriptor);
/* Tracks an object that the driver has never heard of, under a handle that no driver gives. Null if memory is out. */
void *decode_invent(LayerDevice *device, uint32_t class_index, size_t size);
/* Removes those objects. */
void decode_end_frame(void);

/* For vkCreateDescriptorSetLayout. It asks for the offsets at once, since the program may destroy the layout. */
Handler decode_create_layout;
