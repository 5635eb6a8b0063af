/* The frame hands a semaphore to the outside, which cannot be replayed, and calls a command of an extension that is
 * hidden by default. The program runs on, and the warnings name the extension and the command. SwiftShader has
 * both. The command is given nothing to do, since older validation layers know no valid use of it. */
// tolerated: VUID-vkTransitionImageLayout-transitionCount-arraylength
// driver: swiftshader
// options: --all-extensions
// warnings: unsupported-call unknown-command
#include "tests/vulkan/kit/vulkan.h"

#include <stdlib.h>
#include <unistd.h>

static VkSemaphore shared;

/* The validation layer could not unwrap handles for a command that it does not know. */
static void keep_handles(void)
{
    setenv("VK_LAYER_DISABLES", "VK_VALIDATION_FEATURE_DISABLE_UNIQUE_HANDLES_EXT", true);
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

    typedef VkResult (*Transition)(VkDevice device, uint32_t count, const void *transitions);
    KIT_VK(((Transition)kit_command("vkTransitionImageLayoutEXT"))(kit.device, 0, NULL));
    kit_show_colour(commands, 0, frame);
}

KIT_VULKAN_CASE(.headless = true, .extensions = KIT_LIST("VK_KHR_external_semaphore_fd", "VK_EXT_host_image_copy"),
                .probe = keep_handles, .setup = setup, .draw = draw)
