/* The program draws to images of its own, which it has bound to the swapchain's memory, and makes a device group of one
 * device limit where the pass draws. The rest of the picture is what an earlier frame left. */
// expect: VK_IMAGE_CREATE_ALIAS_BIT
// expect: \.extent = \{[^}]*\b32\}
// frames: 7
#include "tests/vulkan/kit/vulkan.h"

static VkFramebuffer framebuffers[KIT_MOST_IMAGES];
static VkRenderPass keeping;

static void check_groups(void)
{
    VkPhysicalDeviceGroupProperties groups[8] = {0};
    uint32_t count = KIT_COUNT(groups), found = 0;
    for (uint32_t i = 0; i < count; i++)
        groups[i].sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GROUP_PROPERTIES;
    KIT_VK(vkEnumeratePhysicalDeviceGroups(kit.instance, &count, groups));
    for (uint32_t i = 0; i < count; i++)
        found += groups[i].physicalDeviceCount > 0 && groups[i].physicalDevices[0] == kit.physical;
    KIT_CHECK(found == 1);
}

static void setup(void)
{
    check_groups();
    const KitWindow *window = &kit.window;
    VkImageSwapchainCreateInfoKHR like = {VK_STRUCTURE_TYPE_IMAGE_SWAPCHAIN_CREATE_INFO_KHR, NULL, window->swapchain};
    VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              .pNext = &like,
                              .imageType = VK_IMAGE_TYPE_2D,
                              .format = KIT_SCREEN_FORMAT,
                              .extent = {window->size.width, window->size.height, 1},
                              .mipLevels = 1,
                              .arrayLayers = 1,
                              .samples = VK_SAMPLE_COUNT_1_BIT,
                              .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
                                       (window->x11 ? 0 : VK_IMAGE_USAGE_TRANSFER_SRC_BIT)};
    for (uint32_t i = 0; i < window->image_count; i++) {
        VkBindImageMemorySwapchainInfoKHR place = {VK_STRUCTURE_TYPE_BIND_IMAGE_MEMORY_SWAPCHAIN_INFO_KHR, NULL,
                                                   window->swapchain, i};
        VkBindImageMemoryInfo bind = {VK_STRUCTURE_TYPE_BIND_IMAGE_MEMORY_INFO, &place,
                                      kit_create((KitCreator)vkCreateImage, (KitDestroyer)vkDestroyImage, &info), NULL,
                                      0};
        KIT_VK(vkBindImageMemory2(kit.device, 1, &bind));
        VkImageView view =
            KIT_CREATE(ImageView, .image = bind.image, .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = info.format,
                       .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1});
        framebuffers[i] = KIT_CREATE(Framebuffer, .renderPass = kit.pass, .attachmentCount = 1, .pAttachments = &view,
                                     .width = window->size.width, .height = window->size.height, .layers = 1);
    }
    keeping = kit_render_pass(1,
                              &(VkAttachmentDescription){.format = KIT_SCREEN_FORMAT,
                                                         .samples = VK_SAMPLE_COUNT_1_BIT,
                                                         .initialLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR,
                                                         .finalLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR},
                              NULL);
}

static void draw_frame(int frame)
{
    static bool drawn[KIT_MOST_IMAGES];
    kit_acquire(&kit.window);
    uint32_t index = kit.window.index;
    VkRect2D area = {.extent = kit.window.size};
    VkDeviceGroupRenderPassBeginInfo group = {VK_STRUCTURE_TYPE_DEVICE_GROUP_RENDER_PASS_BEGIN_INFO, NULL, 1, 1, &area};
    VkRenderPassBeginInfo begin = {VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   &group,
                                   drawn[index] ? keeping : kit.pass,
                                   framebuffers[index],
                                   area,
                                   1,
                                   &(VkClearValue){.color = {{0, 0, 0, 1}}}};
    area.extent.height = drawn[index] ? 2 * KIT_TILE : area.extent.height;
    drawn[index] = true;
    VkCommandBuffer commands = kit_start();
    vkCmdSetDeviceMask(commands, 1);
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    kit_show_colour(commands, frame % 12, frame);
    vkCmdEndRenderPass(commands);
    KIT_VK(vkEndCommandBuffer(commands));
    kit_submit(commands, kit.window.acquired, kit.window.drawn, NULL);
    KIT_VK(vkQueueWaitIdle(kit.queue));
    kit_present(&kit.window);
}

KIT_VULKAN_CASE(.frames = 8, .setup = setup, .frame = draw_frame)
