/* The HUD on a swapchain. It is copied into an image between the program's work and the present, and what it covered is
 * copied back between the image's next acquire and the program's work. All accept a null HUD.
 * After any failure the program just goes on without one. */
#pragma once

#include "capture/vulkan/base/dispatch.h"

typedef struct SwapchainHud SwapchainHud;

/* `images` must outlive it. Null if this swapchain cannot have one. */
SwapchainHud *swapchain_hud_create(LayerDevice *device, const VkSwapchainCreateInfoKHR *info, const VkImage *images,
                                   uint32_t count);
void swapchain_hud_destroy(SwapchainHud *hud);

/* Before a present, whose semaphores it may take over and replace with one of its own. */
void swapchain_hud_show(SwapchainHud *hud, VkQueue queue, uint32_t index, VkPresentInfoKHR *present);
/* Before an acquire: the fence to give the driver, which is the HUD's own if it needs one and the program has none. */
VkFence swapchain_hud_fence(SwapchainHud *hud, VkFence given);
/* After an acquire that is to signal these. */
void swapchain_hud_hide(SwapchainHud *hud, uint32_t index, VkSemaphore semaphore, VkFence fence);
