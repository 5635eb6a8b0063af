#include "inspect/vulkan/local_reads.h"

#include "inspect/vulkan/watcher.h"

bool local_reads_is_output(const HarnessOpenPass *pass, size_t attachment)
{
    return !pass->local_reads.set_locations || attachment >= MOST_ATTACHMENTS ||
           pass->local_reads.locations[attachment] != VK_ATTACHMENT_UNUSED;
}

#ifdef HAS_vkCmdSetRenderingAttachmentLocationsKHR

/* With no array, each attachment has its own number. */
static void keep_numbers(uint32_t *kept, uint32_t count, const uint32_t *given)
{
    for (uint32_t i = 0; i < count && i < MOST_ATTACHMENTS; i++)
        kept[i] = given ? given[i] : i;
}

static void keep_locations(VkCommandBuffer commands, const VkRenderingAttachmentLocationInfoKHR *info,
                           PFN_vkCmdSetRenderingAttachmentLocationsKHR command)
{
    HarnessLocalReads *kept = &recordings_find(commands)->pass.local_reads;
    kept->set_locations = (PFN_vkVoidFunction)command;
    keep_numbers(kept->locations, info->colorAttachmentCount, info->pColorAttachmentLocations);
}

static void keep_inputs(VkCommandBuffer commands, const VkRenderingInputAttachmentIndexInfoKHR *info,
                        PFN_vkCmdSetRenderingInputAttachmentIndicesKHR command)
{
    HarnessLocalReads *kept = &recordings_find(commands)->pass.local_reads;
    kept->set_inputs = (PFN_vkVoidFunction)command;
    keep_numbers(kept->inputs, info->colorAttachmentCount, info->pColorAttachmentInputIndices);
    kept->has_depth_input = info->pDepthInputAttachmentIndex != NULL;
    kept->has_stencil_input = info->pStencilInputAttachmentIndex != NULL;
    keep_numbers(&kept->depth_input, 1, info->pDepthInputAttachmentIndex);
    keep_numbers(&kept->stencil_input, 1, info->pStencilInputAttachmentIndex);
}

#define WATCHERS(KHR)                                                                                                  \
    AFTER(vkCmdSetRenderingAttachmentLocations##KHR,                                                                   \
          keep_locations(c, info, next_vkCmdSetRenderingAttachmentLocations##KHR), (c, info), VkCommandBuffer c,       \
          const VkRenderingAttachmentLocationInfoKHR *info)                                                            \
    AFTER(vkCmdSetRenderingInputAttachmentIndices##KHR,                                                                \
          keep_inputs(c, info, next_vkCmdSetRenderingInputAttachmentIndices##KHR), (c, info), VkCommandBuffer c,       \
          const VkRenderingInputAttachmentIndexInfoKHR *info)

WATCHERS(KHR)
#ifdef HAS_vkCmdSetRenderingAttachmentLocations
WATCHERS()
#endif
#endif

void local_reads_track(void)
{
#ifdef HAS_vkCmdSetRenderingAttachmentLocationsKHR
    WATCH(vkCmdSetRenderingAttachmentLocationsKHR);
    WATCH(vkCmdSetRenderingInputAttachmentIndicesKHR);
#endif
#ifdef HAS_vkCmdSetRenderingAttachmentLocations
    WATCH(vkCmdSetRenderingAttachmentLocations);
    WATCH(vkCmdSetRenderingInputAttachmentIndices);
#endif
}

void local_reads_resume(__attribute__((unused)) const HarnessRecording *recording)
{
#ifdef HAS_vkCmdSetRenderingAttachmentLocationsKHR
    VkCommandBuffer commands = (VkCommandBuffer)recording->record.handle;
    const HarnessLocalReads *kept = &recording->pass.local_reads;
    uint32_t count = recording->pass.rendering.colorAttachmentCount;
    VkRenderingAttachmentLocationInfoKHR locations = {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_LOCATION_INFO_KHR, NULL,
                                                      count, kept->locations};
    VkRenderingInputAttachmentIndexInfoKHR inputs = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_INPUT_ATTACHMENT_INDEX_INFO_KHR,
        .colorAttachmentCount = count,
        .pColorAttachmentInputIndices = kept->inputs,
        .pDepthInputAttachmentIndex = kept->has_depth_input ? &kept->depth_input : NULL,
        .pStencilInputAttachmentIndex = kept->has_stencil_input ? &kept->stencil_input : NULL,
    };
    if (kept->set_locations)
        ((PFN_vkCmdSetRenderingAttachmentLocationsKHR)kept->set_locations)(commands, &locations);
    if (kept->set_inputs)
        ((PFN_vkCmdSetRenderingInputAttachmentIndicesKHR)kept->set_inputs)(commands, &inputs);
#endif
}
