/* Surfaces, swapchains and the usual frame. */
#include "tests/vulkan/kit/parts.h"

#include <xcb/xcb.h>

#include <vulkan/vulkan_xcb.h>
#include <vulkan/vulkan_xlib.h>

const char *kit_surface_extension(void)
{
    if (kit.options.surface_extension)
        return kit.options.surface_extension;
    if (kit.options.headless)
        return "VK_EXT_headless_surface";
    return kit_variant("xcb") ? "VK_KHR_xcb_surface" : "VK_KHR_xlib_surface";
}

static void open_surface(KitWindow *window, int width, int height)
{
    if (kit.options.open_surface) {
        window->surface = kit.options.open_surface();
        return;
    }
    if (kit.options.headless) {
        VkHeadlessSurfaceCreateInfoEXT info = {.sType = VK_STRUCTURE_TYPE_HEADLESS_SURFACE_CREATE_INFO_EXT};
        KIT_VK(vkCreateHeadlessSurfaceEXT(kit.instance, &info, NULL, &window->surface));
        return;
    }
    window->x11 = kit_x11_window(NULL, width, height);
    if (kit_variant("xcb")) {
        static xcb_connection_t *connection;
        connection = connection ? connection : xcb_connect(NULL, NULL);
        VkXcbSurfaceCreateInfoKHR info = {
            .sType = VK_STRUCTURE_TYPE_XCB_SURFACE_CREATE_INFO_KHR, .connection = connection, .window = window->x11};
        KIT_VK(vkCreateXcbSurfaceKHR(kit.instance, &info, NULL, &window->surface));
    } else {
        VkXlibSurfaceCreateInfoKHR info = {
            .sType = VK_STRUCTURE_TYPE_XLIB_SURFACE_CREATE_INFO_KHR, .dpy = kit_display(), .window = window->x11};
        KIT_VK(vkCreateXlibSurfaceKHR(kit.instance, &info, NULL, &window->surface));
    }
}

static void open_framebuffers(KitWindow *window)
{
    if (kit.options.depth)
        window->depth = kit_image((VkImageCreateInfo){.format = VK_FORMAT_D32_SFLOAT,
                                                      .extent = {window->size.width, window->size.height, 1},
                                                      .usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT});
    for (uint32_t i = 0; i < window->image_count; i++) {
        window->views[i] =
            KIT_CREATE(ImageView, .image = window->images[i], .viewType = VK_IMAGE_VIEW_TYPE_2D,
                       .format = KIT_SCREEN_FORMAT, .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1});
        VkImageView views[] = {window->views[i], window->depth.view};
        window->framebuffers[i] =
            KIT_CREATE(Framebuffer, .renderPass = kit.pass, .attachmentCount = 1 + kit.options.depth,
                       .pAttachments = views, .width = window->size.width, .height = window->size.height, .layers = 1);
    }
}

static void close_swapchain(KitWindow *window)
{
    VkResult result = vkDeviceWaitIdle(kit.device);
    KIT_CHECK(result == VK_SUCCESS || result == VK_ERROR_DEVICE_LOST);
    for (uint32_t i = 0; i < window->image_count; i++) {
        kit_destroy(window->framebuffers[i]);
        kit_destroy(window->views[i]);
    }
    if (window->depth.image)
        kit_image_destroy(window->depth);
    vkDestroySwapchainKHR(kit.device, window->swapchain, NULL);
}

void kit_window_resize(KitWindow *window, int width, int height)
{
    if (window->x11) {
        XResizeWindow(kit_display(), window->x11, width, height);
        XSync(kit_display(), False);
    }
    VkSurfaceCapabilitiesKHR capabilities;
    KIT_VK(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(kit.physical, window->surface, &capabilities));
    window->size = (VkExtent2D){width, height};
    VkSwapchainCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .pNext = kit.options.swapchain_chain,
        .flags = kit.options.swapchain_flags,
        .surface = window->surface,
        .minImageCount = capabilities.minImageCount + 1, /* so that two can be held at once */
        .imageFormat = KIT_SCREEN_FORMAT,
        .imageExtent = window->size,
        .imageArrayLayers = 1,
        .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | (window->x11 ? 0 : VK_IMAGE_USAGE_TRANSFER_SRC_BIT),
        .preTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
        .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
        .presentMode = VK_PRESENT_MODE_FIFO_KHR,
        .oldSwapchain = window->swapchain};
    VkSwapchainKHR swapchain;
    KIT_VK(vkCreateSwapchainKHR(kit.device, &info, NULL, &swapchain));
    if (window->swapchain)
        close_swapchain(window);
    window->swapchain = swapchain;
    KIT_VK(vkGetSwapchainImagesKHR(kit.device, swapchain, &window->image_count, NULL));
    KIT_CHECK(window->image_count <= KIT_MOST_IMAGES);
    KIT_VK(vkGetSwapchainImagesKHR(kit.device, swapchain, &window->image_count, window->images));
    open_framebuffers(window);
}

void kit_window_open(KitWindow *window, int width, int height)
{
    *window = (KitWindow){.acquired = KIT_CREATE(Semaphore, .flags = 0), .drawn = KIT_CREATE(Semaphore, .flags = 0)};
    open_surface(window, width, height);
    kit_window_resize(window, width, height);
}

void kit_window_close(KitWindow *window)
{
    close_swapchain(window);
    vkDestroySurfaceKHR(kit.instance, window->surface, NULL);
}

void kit_acquire(KitWindow *window)
{
    KIT_VK(vkAcquireNextImageKHR(kit.device, window->swapchain, UINT64_MAX, window->acquired, NULL, &window->index));
}

void kit_begin_screen(VkCommandBuffer commands, const KitWindow *window, VkSubpassContents contents)
{
    VkClearValue clears[] = {{.color = {{0, 0, 0, 1}}}, {.depthStencil = {1, 0}}};
    VkRenderPassBeginInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                  .renderPass = kit.pass,
                                  .framebuffer = window->framebuffers[window->index],
                                  .renderArea.extent = window->size,
                                  .clearValueCount = 1 + kit.options.depth,
                                  .pClearValues = clears};
    vkCmdBeginRenderPass(commands, &info, contents);
}

void kit_record(VkCommandBuffer commands, int frame)
{
    if (kit.options.prepare)
        kit.options.prepare(commands, frame);
    kit_begin_screen(commands, &kit.window, VK_SUBPASS_CONTENTS_INLINE);
    kit.options.draw(commands, frame);
    vkCmdEndRenderPass(commands);
}

/* With no X server to ask, the program has to read its own image. */
static void save_image(int number, const KitWindow *window)
{
    uint32_t count = window->size.width * window->size.height;
    KitBuffer pixels = kit_buffer(4 * count, VK_BUFFER_USAGE_TRANSFER_DST_BIT, 0);
    KitImage image = {.image = window->images[window->index], .info.format = KIT_SCREEN_FORMAT};
    VkBufferImageCopy whole = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                               .imageExtent = {window->size.width, window->size.height, 1}};
    VkCommandBuffer commands = kit_start();
    kit_transition(commands, image, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    vkCmdCopyImageToBuffer(commands, image.image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, pixels.buffer, 1, &whole);
    kit_transition(commands, image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    kit_barrier(commands);
    kit_run(commands);
    for (uint32_t i = 0; i < count; i++)
        pixels.words[i] = __builtin_bswap32(pixels.words[i]) >> 8;
    kit_save_pixels(number, window->size.width, window->size.height, (uint8_t *)pixels.words);
    kit_buffer_destroy(pixels);
}

void kit_present(KitWindow *window)
{
    static int presents;
    presents++;
    if (!window->x11)
        save_image(presents, window);
    VkPresentInfoKHR info = {.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                             .pNext = window->present_chain,
                             .waitSemaphoreCount = 1,
                             .pWaitSemaphores = &window->drawn,
                             .swapchainCount = 1,
                             .pSwapchains = &window->swapchain,
                             .pImageIndices = &window->index};
    kit_mark_window(window->x11);
    KIT_VK(vkQueuePresentKHR(kit.queue, &info));
    if (window->x11)
        kit_save_window(presents, window->x11);
}

void kit_frame(int frame)
{
    static VkCommandBuffer commands;
    static VkFence done;
    if (!commands) {
        commands = kit_allocate_commands(kit.pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
        done = KIT_CREATE(Fence, .flags = 0);
    }
    kit_acquire(&kit.window);
    kit_begin(commands);
    kit_record(commands, frame);
    KIT_VK(vkEndCommandBuffer(commands));
    kit_submit(commands, kit.window.acquired, kit.window.drawn, done);
    KIT_VK(vkWaitForFences(kit.device, 1, &done, true, UINT64_MAX));
    KIT_VK(vkResetFences(kit.device, 1, &done));
    kit_present(&kit.window);
}
