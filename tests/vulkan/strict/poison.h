/* Overwrites contents that have become undefined, at any point of a command buffer.
 *
 * Whether they have is known only when the command buffer runs. So each such point executes a slot: a secondary command
 * buffer that is recorded just before the primary one runs. This is what ties the layer to lavapipe, which reads a
 * secondary command buffer only when it executes it, and keeps all bound state across it. */
#pragma once

#include "tests/vulkan/strict/resources.h"

/* Magenta in 8-bit RGBA and BGRA. Other colour formats, depth and stencil get such bytes or the values below. */
#define POISON_WORD 0xffff00ffU
#define POISON_DEPTH 0.3125f
enum { POISON_STENCIL = 0xa5 };

typedef struct Slot {
    struct Slot *next; /* for its owner */
    struct Slot *next_filled;
    Device *device;
    VkCommandBuffer commands;
    bool filled;
} Slot;

void poison_init(Device *device);
void poison_finish(Device *device);

/* An empty slot. */
Slot *poison_create_slot(Device *device);
void poison_destroy_slot(Slot *slot);

/* Part of one layer, or of one slice of a 3D image. Part of a multisampled image is left as it is. */
void poison_area(Slot *slot, const Image *image, VkImageAspectFlags aspect, uint32_t level, uint32_t layer,
                 VkRect2D area);
void poison_subresource(Slot *slot, const Image *image, VkImageAspectFlags aspect, uint32_t level, uint32_t layer);
void poison_bytes(Slot *slot, Memory *memory, VkDeviceSize offset, VkDeviceSize size);

/* Before the device runs a command buffer: ends the slots that were filled for it. */
void poison_seal(Device *device);
/* After it has: empties them. */
void poison_empty(Device *device);
