/* Copies and layout transitions that the host makes, with VK_EXT_host_image_copy or Vulkan 1.4.
 *
 * Each takes effect at once, so a capture treats it as a small submission that has finished. Memory is recorded as
 * plain texels with no gaps, a region to a call. A copy to memory changes no picture, and is not recorded.
 *
 * The layer reads an image by changing its layouts, which must not meet another thread's copy. In a capture the lock is
 * held throughout a copy. Outside one it is not, so that threads copy side by side. */
#pragma once

#include "capture/vulkan/base/dispatch.h"

/* A capture begins: waits for the copies that other threads are in. */
void host_copies_wait(void);

Handler host_copies_from_memory, host_copies_to_memory, host_copies_between_images, host_copies_transition;
