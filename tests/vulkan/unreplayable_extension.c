/* The frame hands a semaphore to the outside, which cannot be replayed, and the program looks up a command of an
 * extension that is newer than the registry. The program runs on, and the warnings name the extension and the command.
 * SwiftShader has both, and the validation layer does not know that extension either. */
// tolerated: WARNING-CreateDevice-extension-not-found
// driver: swiftshader
// options: --all-extensions
// warnings: unsupported-call unknown-command
#include "tests/vulkan/kit/vulkan.h"

#include <unistd.h>

static VkSemaphore shared;

static void need_older_headers(void)
{
#ifdef VK_KHR_swapchain_maintenance1
    kit_skip("the headers have the extension that stands for a newer one");
#endif
}

static void setup(void)
{
    VkExportSemaphoreCreateInfo exported = {VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO, NULL,
                                            VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT};
    shared = KIT_CREATE(Semaphore, .pNext = &exported);
}

static void draw(VkCommandBuffer commands, int frame)
{
    VkSemaphoreGetFdInfoKHR info = {VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR, NULL, shared,
                                    VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT};
    int descriptor = -1;
    KIT_VK(KIT_LOAD(vkGetSemaphoreFdKHR)(kit.device, &info, &descriptor));
    KIT_CHECK(close(descriptor) == 0);

    kit_command("vkReleaseSwapchainImagesKHR");
    kit_show_colour(commands, 0, frame);
}

KIT_VULKAN_CASE(.headless = true,
                .extensions = KIT_LIST("VK_KHR_external_semaphore_fd", "VK_KHR_swapchain_maintenance1"),
                .probe = need_older_headers, .setup = setup, .draw = draw)
