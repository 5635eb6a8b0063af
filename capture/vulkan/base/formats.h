/* How the texels of one aspect of an image lie in a buffer. Any thread may call this. */
#pragma once

#include "common/model/vulkan_model.h"

typedef struct TexelBlock {
    uint32_t size; /* 0 for a format that is not known, and for the colour of one with several planes */
    uint32_t width, height;
} TexelBlock;

/* Depth and stencil together give the block of the depth. */
TexelBlock formats_block(VkFormat format, VkImageAspectFlags aspect);
