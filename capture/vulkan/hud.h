/* The HUD on a swapchain. It is copied into an image between the program's work and the present, and what it covered is
 * copied back between the image's next acquire and the program's work. All need objects_lock(), and accept a null HUD.
 * After any failure the program just goes on without one. */
#pragma once

#include "capture/vulkan/sync.h"

typedef struct VulkanHud VulkanHud;

/* The usage that it adds to a colour target, as a swapchain's images are; 0 with no HUD. This one needs no lock. */
VkImageUsageFlags vulkan_hud_usage(VkImageUsageFlags usage);

/* `images` must outlive it. Null if this swapchain cannot have one. */
VulkanHud *vulkan_hud_create(Device *device, const VkSwapchainCreateInfoKHR *info, const VkImage *images,
                             uint32_t count);
void vulkan_hud_destroy(VulkanHud *hud);

/* Before a present, whose semaphores it may take over and replace with one of its own. */
void vulkan_hud_show(VulkanHud *hud, VkQueue queue, uint32_t index, VkPresentInfoKHR *present);
/* Before an acquire: the fence to give the driver, which is the HUD's own if it needs one and the program has none. */
VkFence vulkan_hud_fence(VulkanHud *hud, VkFence given);
/* After an acquire that is to signal these. */
void vulkan_hud_hide(VulkanHud *hud, uint32_t index, VkSemaphore semaphore, VkFence fence);
