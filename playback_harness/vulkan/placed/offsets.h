/* Where this device wants the descriptors of each set layout that is made for descriptor buffers. */
#pragma once

#include "vulkan/records.h"

#ifdef VK_EXT_descriptor_buffer

/* A record of this folder's, beside the one that the rest of the harness keeps. */
#define PLACED(type) ((VkObjectType)((type) + 0x70000))

typedef struct {
    uint32_t number, count;
    VkDescriptorType type;
    VkDeviceSize offset, stride;
    /* If the device keeps the samplers of combined descriptors in an array of their own, its offset; else 0. */
    VkDeviceSize split_at;
    const VkSampler *immutable; /* may be null */
} PlacedBinding;

/* It is never freed while a set has it. */
typedef struct {
    unsigned users;
    VkDeviceSize size;
    bool has_samplers;
    const PlacedBinding *variable; /* may be null */
    uint32_t count;
    PlacedBinding bindings[];
} PlacedLayout;

/* Whether any layout pushes descriptors beside those in buffers. */
extern bool offsets_any_pushed;

/* Intercepts the commands that it follows. */
void offsets_track(void);
const VkPhysicalDeviceDescriptorBufferPropertiesEXT *offsets_properties(const HarnessDevice *device);
size_t offsets_descriptor_size(const HarnessDevice *device, VkDescriptorType type);
/* Gives the layout one more user. Ends the replay if there is no such layout. */
PlacedLayout *offsets_take_layout(VkDescriptorSetLayout handle, HarnessDevice **device);
void offsets_drop_layout(PlacedLayout *layout);

#endif
