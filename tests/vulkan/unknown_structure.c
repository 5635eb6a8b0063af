/* Structures of a type that no registry knows are chained to a sampler and a submission. A driver skips
 * them, and so does the replay, but only the driver can know that nothing depends on them. */
// warnings: unknown-structure
// complaints: VUID-VkSamplerCreateInfo-pNext-pNext VUID-VkSubmitInfo-pNext-pNext
// expect: VK_SAMPLER_REDUCTION_MODE_MAX
#include "tests/vulkan/kit/vulkan.h"

#include <sys/mman.h>

enum { PAGE = 4096, UNKNOWN_TYPE = 1999999001 };

static KitImage texture;

/* Nothing past its header can be read. */
static VkBaseInStructure *unknown_before(const void *next)
{
    char *pages = mmap(NULL, 2 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    KIT_CHECK(pages != MAP_FAILED && mprotect(pages + PAGE, PAGE, PROT_NONE) == 0);
    VkBaseInStructure *unknown = (VkBaseInStructure *)(pages + PAGE) - 1;
    *unknown = (VkBaseInStructure){(VkStructureType)UNKNOWN_TYPE, next};
    return unknown;
}

static void setup(void)
{
    /* What follows it in the chain still counts. */
    VkSamplerReductionModeCreateInfo brightest = {VK_STRUCTURE_TYPE_SAMPLER_REDUCTION_MODE_CREATE_INFO, NULL,
                                                  VK_SAMPLER_REDUCTION_MODE_MAX};
    kit.sampler = KIT_CREATE(Sampler, .pNext = unknown_before(&brightest), .magFilter = VK_FILTER_LINEAR,
                             .minFilter = VK_FILTER_LINEAR);
    texture = kit_image((VkImageCreateInfo){
        .format = VK_FORMAT_R8_UNORM, .extent = {5, 5, 1}, .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    kit_upload(texture, 1);
}

static void draw(VkCommandBuffer commands, int frame)
{
    VkSubmitInfo nothing = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .pNext = unknown_before(NULL)};
    KIT_VK(vkQueueSubmit(kit.queue, 1, &nothing, NULL));
    kit_show_image(commands, 0, texture.set, 0);
    kit_show_colour(commands, 1, frame);
}

KIT_VULKAN_CASE(.setup = setup, .draw = draw)
