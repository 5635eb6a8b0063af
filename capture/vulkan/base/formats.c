#include "capture/vulkan/base/formats.h"

#include "common/model/vulkan_formats.h"

TexelBlock formats_block(VkFormat format, VkImageAspectFlags aspect)
{
    const VulkanFormat *known = vulkan_format(format);
    if (aspect == VK_IMAGE_ASPECT_STENCIL_BIT)
        return (TexelBlock){1, 1, 1};
    return (TexelBlock){known->block_size, known->block_width, known->block_height};
}
