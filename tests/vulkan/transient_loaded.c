/* A transient attachment is stored at start-up and loaded in each frame. It lies in lazily allocated memory if the
 * device has that, as the strict layer does. */
#include "tests/vulkan/kit/vulkan.h"

#define DRAWN VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL

static KitImage resolved;
static VkImage transient;
static VkRenderPassBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                      .renderArea.extent = {KIT_TILE, KIT_TILE}};

static VkDeviceMemory allocate_lazily(VkMemoryRequirements needs)
{
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(kit.physical, &memory);
    for (uint32_t type = 0; type < memory.memoryTypeCount; type++) {
        VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size, type};
        if (memory.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_LAZILY_ALLOCATED_BIT)
            return kit_create((KitCreator)vkAllocateMemory, (KitDestroyer)vkFreeMemory, &info);
    }
    return kit_allocate_in(KIT_VIDEO, needs.size, NULL);
}

static VkImageView make_transient(void)
{
    VkImageCreateInfo info = resolved.info;
    info.samples = VK_SAMPLE_COUNT_4_BIT;
    info.usage = VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    transient = kit_create((KitCreator)vkCreateImage, (KitDestroyer)vkDestroyImage, &info);
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(kit.device, transient, &needs);
    KIT_VK(vkBindImageMemory(kit.device, transient, allocate_lazily(needs), 0));
    return KIT_CREATE(ImageView, .image = transient, .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = info.format,
                      .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1});
}

/* Each run paints one more column. */
static void run_pass(VkCommandBuffer commands, int frame)
{
    kit_barrier(commands);
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    VkClearAttachment colour = {VK_IMAGE_ASPECT_COLOR_BIT, 0, {.color = {{1, frame % 4 / 4.0f, 0, 1}}}};
    VkRect2D area = frame ? (VkRect2D){{frame % KIT_TILE, 0}, {1, KIT_TILE}} : begin.renderArea;
    vkCmdClearAttachments(commands, 1, &colour, 1, &(VkClearRect){area, 0, 1});
    vkCmdEndRenderPass(commands);
    kit_transition(commands, resolved, DRAWN, KIT_READ);
}

static void prepare(VkCommandBuffer commands, int frame)
{
    kit_transition(commands, resolved, VK_IMAGE_LAYOUT_UNDEFINED, DRAWN);
    run_pass(commands, frame);
}

static void setup(void)
{
    resolved = kit_image((VkImageCreateInfo){.usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT});
    VkImageView views[] = {make_transient(), resolved.view};
    VkAttachmentDescription attachments[2] = {{.samples = VK_SAMPLE_COUNT_4_BIT}, {.samples = VK_SAMPLE_COUNT_1_BIT}};
    for (size_t i = 0; i < KIT_COUNT(attachments); i++) {
        attachments[i].format = resolved.info.format;
        attachments[i].initialLayout = attachments[i].finalLayout = DRAWN;
    }
    VkSubpassDescription subpass = {.colorAttachmentCount = 1,
                                    .pColorAttachments = &(VkAttachmentReference){0, DRAWN},
                                    .pResolveAttachments = &(VkAttachmentReference){1, DRAWN}};
    begin.renderPass = KIT_CREATE(RenderPass, .attachmentCount = 2, .pAttachments = attachments, .subpassCount = 1,
                                  .pSubpasses = &subpass);
    begin.framebuffer = KIT_CREATE(Framebuffer, .renderPass = begin.renderPass, .attachmentCount = 2,
                                   .pAttachments = views, .width = KIT_TILE, .height = KIT_TILE, .layers = 1);
    VkCommandBuffer commands = kit_start();
    kit_transition_range(commands, transient, (VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1},
                         VK_IMAGE_LAYOUT_UNDEFINED, DRAWN);
    prepare(commands, 0);
    kit_run(commands);
}

static void draw(VkCommandBuffer commands, int frame)
{
    (void)frame;
    kit_show_image(commands, 0, resolved.set, 0);
}

KIT_VULKAN_CASE(.setup = setup, .prepare = prepare, .draw = draw)
