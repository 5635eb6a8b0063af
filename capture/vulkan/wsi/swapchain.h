/* Swapchains and presents. A replay has neither, so each image is recorded as an ordinary one. A present ends a frame,
 * and its picture is the reference. */
#pragma once

#include "capture/vulkan/base/dispatch.h"

Handler swapchain_create, swapchain_acquire, swapchain_present;
/* An image that is bound to a swapchain's memory becomes the twin of the swapchain's own. */
Handler swapchain_bind_images;
