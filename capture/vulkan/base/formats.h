/* How texels lie in memory. */
#pragma once

#include "common/model/vulkan_model.h"

typedef struct TexelBlock {
    uint32_t size; /* 0 for a format that is not known, or has several planes */
    uint32_t width, height;
} TexelBlock;

VkImageAspectFlags format_aspects(VkFormat format);
/* As a copy to a buffer gives one aspect. */
TexelBlock format_block(VkFormat format, VkImageAspectFlags aspect);
