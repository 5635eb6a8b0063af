/* VK_EXT_swapchain_maintenance1. Each present signals one of two fences, which the frame after next waits for and
 * resets; it names its mode; and each frame first acquires an image that it gives back unpresented. */
// expect: signal_fence
// expect: VK_FENCE_CREATE_SIGNALED_BIT
// reject: Swapchain|swapchain
// display: needed
#include "tests/vulkan/kit/vulkan.h"

static const VkPresentModeKHR MODE = VK_PRESENT_MODE_FIFO_KHR;
static VkPhysicalDeviceSwapchainMaintenance1FeaturesEXT features = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SWAPCHAIN_MAINTENANCE_1_FEATURES_EXT};
static const VkSwapchainPresentModesCreateInfoEXT MODES = {VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_MODES_CREATE_INFO_EXT,
                                                           NULL, 1, &MODE};
static VkFence presented[2], acquired;

static void setup(void)
{
    for (size_t i = 0; i < KIT_COUNT(presented); i++)
        presented[i] = KIT_CREATE(Fence, .flags = VK_FENCE_CREATE_SIGNALED_BIT);
    acquired = KIT_CREATE(Fence, .flags = 0);
}

static void wait_and_reset(VkFence fence)
{
    KIT_VK(vkWaitForFences(kit.device, 1, &fence, true, UINT64_MAX));
    KIT_VK(vkResetFences(kit.device, 1, &fence));
}

static void acquire_and_release(void)
{
    uint32_t index;
    KIT_VK(vkAcquireNextImageKHR(kit.device, kit.window.swapchain, UINT64_MAX, NULL, acquired, &index));
    wait_and_reset(acquired);
    VkReleaseSwapchainImagesInfoEXT info = {VK_STRUCTURE_TYPE_RELEASE_SWAPCHAIN_IMAGES_INFO_EXT, NULL,
                                            kit.window.swapchain, 1, &index};
    KIT_VK(KIT_LOAD(vkReleaseSwapchainImagesEXT)(kit.device, &info));
}

static void draw_frame(int frame)
{
    VkFence *fence = &presented[frame % 2];
    wait_and_reset(*fence);
    KIT_VK(vkWaitForFences(kit.device, 1, &presented[(frame + 1) % 2], true, UINT64_MAX));
    acquire_and_release();
    VkSwapchainPresentModeInfoEXT mode = {VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_MODE_INFO_EXT, NULL, 1, &MODE};
    VkSwapchainPresentFenceInfoEXT signal = {VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_FENCE_INFO_EXT, &mode, 1, fence};
    kit.window.present_chain = &signal;
    kit_frame(frame);
}

static void draw(VkCommandBuffer commands, int frame)
{
    kit_show_colour(commands, 0, frame);
}

static void finish(void)
{
    KIT_VK(vkWaitForFences(kit.device, KIT_COUNT(presented), presented, true, UINT64_MAX));
}

KIT_VULKAN_CASE(.instance_extensions = KIT_LIST("VK_EXT_surface_maintenance1", "VK_KHR_get_surface_capabilities2"),
                .extensions = KIT_LIST("VK_EXT_swapchain_maintenance1"), .features = &features,
                .swapchain_chain = &MODES, .swapchain_flags = VK_SWAPCHAIN_CREATE_DEFERRED_MEMORY_ALLOCATION_BIT_EXT,
                .setup = setup, .frame = draw_frame, .draw = draw, .finish = finish)
