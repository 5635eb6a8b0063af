/* A frame with no picture writes depth, stencil, samples, and a later level of some layers. Each is compared, and what
 * the frame leaves undefined is not. */
// options: --frame-end submit
// frames: 5
// picture: none
#include "tests/vulkan/kit/vulkan.h"

#define TARGET VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL

static KitImage tests, chain, samples;

static void setup(void)
{
    tests = kit_image((VkImageCreateInfo){.format = VK_FORMAT_D32_SFLOAT_S8_UINT,
                                          .extent = {5, 3, 1},
                                          .arrayLayers = 2,
                                          .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    chain = kit_image((VkImageCreateInfo){.mipLevels = 3, .arrayLayers = 3, .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    samples = kit_image(
        (VkImageCreateInfo){.format = tests.info.format,
                            .samples = VK_SAMPLE_COUNT_4_BIT,
                            .arrayLayers = 2,
                            .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT});
    kit_name(VK_OBJECT_TYPE_IMAGE, samples.image, "samples");
    kit_name(VK_OBJECT_TYPE_IMAGE, tests.image, "tests");
    kit_name(VK_OBJECT_TYPE_IMAGE, chain.image, "chain");
}

static void clear(int frame)
{
    (void)frame;
    VkCommandBuffer commands = kit_start();
    kit_transition(commands, tests, VK_IMAGE_LAYOUT_UNDEFINED, TARGET);
    kit_transition(commands, chain, VK_IMAGE_LAYOUT_UNDEFINED, TARGET);
    vkCmdClearDepthStencilImage(commands, tests.image, TARGET, &(VkClearDepthStencilValue){0.375f, 77}, 1,
                                &(VkImageSubresourceRange){kit_aspects(tests.info.format), 0, 1, 0, 2});
    vkCmdClearColorImage(commands, chain.image, TARGET, &(VkClearColorValue){{0.625f, 0, 1, 1}}, 1,
                         &(VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, 2, 1, 1, 2});
    kit_transition(commands, samples, VK_IMAGE_LAYOUT_UNDEFINED, TARGET);
    vkCmdClearDepthStencilImage(commands, samples.image, TARGET, &(VkClearDepthStencilValue){0.375f, 77}, 1,
                                &(VkImageSubresourceRange){kit_aspects(samples.info.format), 0, 1, 1, 1});
    kit_run(commands);
}

KIT_VULKAN_CASE(.frames = 8, .setup = setup, .frame = clear)
