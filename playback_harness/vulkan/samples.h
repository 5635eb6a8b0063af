/* Fills a multisampled image, which no copy from a buffer can. */
#pragma once

#include "vulkan/resources.h"

/* As upload_image() does. It waits for the device. */
void samples_upload(HarnessVkImage *image, VkImageAspectFlagBits aspect, size_t size, const void *data);
