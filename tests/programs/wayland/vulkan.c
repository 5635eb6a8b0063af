/* Two Wayland windows through Vulkan. It prints the number of each round. With the variant "together", one present
 * shows both. */
#include "tests/vulkan/kit/vulkan.h"
#include "tests/programs/wayland/shell.h"

#include <vulkan/vulkan_wayland.h>

static KitWindow second;

static VkSurfaceKHR open_surface(void)
{
    VkWaylandSurfaceCreateInfoKHR info = {.sType = VK_STRUCTURE_TYPE_WAYLAND_SURFACE_CREATE_INFO_KHR,
                                          .display = shell_display(),
                                          .surface = shell_open_window()};
    VkSurfaceKHR surface;
    KIT_VK(vkCreateWaylandSurfaceKHR(kit.instance, &info, NULL, &surface));
    return surface;
}

static void setup(void)
{
    kit_window_open(&second, KIT_WIDTH + SHELL_WIDER, KIT_HEIGHT);
}

static void draw(VkCommandBuffer commands, int frame)
{
    kit_show_colour(commands, 0, frame);
}

static void render(int frame)
{
    kit_acquire(&kit.window);
    VkCommandBuffer commands = kit_start();
    kit_record(commands, frame);
    KIT_VK(vkEndCommandBuffer(commands));
    kit_submit(commands, kit.window.acquired, kit.window.drawn, NULL);
    KIT_VK(vkQueueWaitIdle(kit.queue));
    vkFreeCommandBuffers(kit.device, kit.pool, 1, &commands);
}

static void present_both(void)
{
    VkPresentInfoKHR info = {.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                             .waitSemaphoreCount = 2,
                             .pWaitSemaphores = (VkSemaphore[]){kit.window.drawn, second.drawn},
                             .swapchainCount = 2,
                             .pSwapchains = (VkSwapchainKHR[]){kit.window.swapchain, second.swapchain},
                             .pImageIndices = (uint32_t[]){kit.window.index, second.index}};
    KIT_VK(vkQueuePresentKHR(kit.queue, &info));
}

static void draw_both(int frame)
{
    bool together = kit_variant("together");
    for (int i = 0; i < SHELL_WINDOWS; i++) {
        (together ? render : kit_frame)(frame);
        KitWindow drawn = kit.window;
        kit.window = second;
        second = drawn;
    }
    if (together)
        present_both();
    shell_follow();
    printf("%d\n", frame);
}

static void finish(void)
{
    kit_window_close(&second);
}

KIT_VULKAN_CASE(.surface_extension = "VK_KHR_wayland_surface", .open_surface = open_surface, .setup = setup,
                .draw = draw, .frame = draw_both, .finish = finish)
