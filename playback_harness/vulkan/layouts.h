/* Follows the layouts of images through barriers and render passes, so that a reset can put them back. They are as of
 * the last command recorded, since buffers are submitted in the order of their recording.
 *
 * A transition makes every other image in the same bytes undefined, but for a twin, which makes the same one. */
#pragma once

#include "vulkan/resources.h"

typedef struct {
    HarnessRecord record;
    VkImageViewCreateInfo info; /* without its chain */
} HarnessView;

/* Intercepts the commands that it follows. Call once, before the instance is made. */
void layouts_track(void);
/* One for each attachment. */
const VkImageView *layouts_views(const VkRenderPassBeginInfo *info);
VkImageLayout *layouts_of(HarnessVkImage *image, VkImageAspectFlags aspect, uint32_t level, uint32_t layer);
/* The host has given the range this layout. */
void layouts_note(VkImage image, VkImageSubresourceRange range, VkImageLayout layout);
/* Records the barriers that take the range to this layout. */
void layouts_transition(VkCommandBuffer commands, HarnessVkImage *image, VkImageSubresourceRange range,
                        VkImageLayout layout);
/* The part of the range that the image has, with plain counts. */
VkImageSubresourceRange layouts_clamp(const HarnessVkImage *image, VkImageSubresourceRange range);
VkImageSubresourceRange layouts_whole_range(const HarnessVkImage *image);

typedef struct {
    VkImageSubresourceRange range;
    VkImageLayout layout;
} HarnessLoan;

/* Records the barrier that takes one layer to TRANSFER_SRC_OPTIMAL, and the one that takes it back if any can. */
HarnessLoan layouts_borrow(VkCommandBuffer commands, HarnessVkImage *image, VkImageSubresourceLayers one);
void layouts_return(VkCommandBuffer commands, HarnessVkImage *image, HarnessLoan loan);
