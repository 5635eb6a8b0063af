/* Two Wayland windows through Vulkan. It prints the number of each round. */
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

static void draw_both(int frame)
{
    for (int i = 0; i < SHELL_WINDOWS; i++) {
        kit_frame(frame);
        KitWindow drawn = kit.window;
        kit.window = second;
        second = drawn;
    }
    shell_follow();
    printf("%d\n", frame);
}

static void finish(void)
{
    kit_window_close(&second);
}

KIT_VULKAN_CASE(.surface_extension = "VK_KHR_wayland_surface", .open_surface = open_surface, .setup = setup,
                .draw = draw, .frame = draw_both, .finish = finish)
