/* Fills a multisampled image, which no copy from a buffer can. */
#include "backend_vulkan.h"

void samples_upload(Image *image, VkImageAspectFlagBits aspect, size_t size, const void *data)
{
    (void)image, (void)aspect, (void)size, (void)data;
    harness_fail("upload_image() cannot fill a multisampled image");
}
