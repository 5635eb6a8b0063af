#include "capture/vulkan/base/formats.h"

#include "common/model/vulkan_formats.h"

TexelBlock formats_block(VkFormat format, VkImageAspectFlags aspect)
{
    const VulkanFormat *known = vulkan_format(format);
    return (TexelBlock){vulkan_format_plane(format, aspect).block_size, known->block_width, known->block_height};
}
