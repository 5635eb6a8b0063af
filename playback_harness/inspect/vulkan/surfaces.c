#include "inspect/vulkan/surfaces.h"

#include "core/image.h"
#include "os/variables.h"
#include "vulkan/layouts.h"

HarnessVkSurface surfaces_of_view(VkImageView handle)
{
    const HarnessView *view = records_lookup(VK_OBJECT_TYPE_IMAGE_VIEW, (uint64_t)handle);
    HarnessVkImage *image = view ? records_lookup(VK_OBJECT_TYPE_IMAGE, (uint64_t)view->info.image) : NULL;
    if (!image)
        return (HarnessVkSurface){0};
    return (HarnessVkSurface){image, view->info.subresourceRange.baseMipLevel,
                              view->info.subresourceRange.baseArrayLayer};
}

void surfaces_name(HarnessVkSurface surface, char *name, size_t size)
{
    const char *variable = surface.image ? harness_variables_at(surface.image->record.variable) : "";
    harness_image_name(name, size, variable ? variable : "image", (int)surface.level, (int)surface.layer);
}
