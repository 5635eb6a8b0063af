/* What comes of reading a buffer or an image: a result for a replay to compare, or a warning. */
#pragma once

#include "capture/vulkan/objects/resource.h"

void outcome_warn_unread(const LayerResource *resource, const char *why);
/* Whether the frame may end with no picture, and be judged by what it wrote. */
bool outcome_may_have_results(const LayerDevice *device);
/* Records what the frame has left in a range of a buffer. */
void outcome_record_range(const LayerResource *buffer, VkDeviceSize offset, const uint8_t *bytes, size_t size);
/* The same for a part of an image; null is its first level, of colour. */
void outcome_record_part(const LayerResource *resource, const VkImageSubresourceLayers *part, const uint8_t *bytes,
                         size_t size);
/* Whether the frame has recorded any result. */
bool outcome_has_results(void);
