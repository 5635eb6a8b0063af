/* Keeps each descriptor set's contents up to date, through writes, copies and templates. In a captured frame all three
 * are recorded as plain writes, since a template's data is opaque in C. A long run of one descriptor is one call. */
#pragma once

#include "capture/vulkan/objects/sets.h"

typedef struct LayerTemplate {
    LayerObject object;
    VkPipelineBindPoint bind_point;
    uint32_t count;
    VkDescriptorUpdateTemplateEntry entries[];
} LayerTemplate;

/* Records the descriptors that the set has had since before the frame. Repeats within a capture do nothing. */
void updates_record_first(LayerSet *set);
/* Records descriptors that have been stored in one of the layer's own sets, for the frame or else for the set-up. */
void updates_record_placed(LayerSet *set, const LayerBinding *binding, uint32_t first, uint32_t count, bool in_frame);
/* Stores a write in this set, whichever it names. The set may be null. Pushed descriptors are not recorded. */
void updates_write(LayerSet *set, const VkWriteDescriptorSet *write);

Handler updates_write_and_copy, updates_create_template, updates_apply_template;
