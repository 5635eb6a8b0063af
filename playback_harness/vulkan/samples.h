/* Fills and reads a multisampled image, which no copy from or to a buffer can. */
#pragma once

#include "vulkan/resources.h"

/* As upload_image() does. It waits for the device. */
void samples_upload(HarnessVkImage *image, VkImageAspectFlagBits aspect, size_t size, const void *data);
/* One layer, as upload_image() takes it. It waits for the device, and the caller destroys the buffer. */
HarnessBuffer *samples_download(HarnessVkImage *image, VkImageAspectFlagBits aspect, uint32_t layer, size_t *size);
