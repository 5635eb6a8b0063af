#include "inspect/vulkan/storage.h"

#include "inspect/vulkan/watcher.h"
#include "vulkan/placed/placed.h"

typedef struct {
    HarnessRecord record;
    uint32_t binding;
    VkImageView view;
} StorageSet;

/* Shaders mostly declare what they write after what they read. */
static void note_storage(const VkWriteDescriptorSet *write, uint32_t *binding, VkImageView *view)
{
    if (write->descriptorType == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE && write->dstBinding >= *binding) {
        *binding = write->dstBinding;
        *view = write->pImageInfo->imageView;
    }
}

static void note_writes(VkDevice device, uint32_t count, const VkWriteDescriptorSet *writes)
{
    const VkObjectType type = WATCHED(VK_OBJECT_TYPE_DESCRIPTOR_SET);
    for (const VkWriteDescriptorSet *write = writes; count-- > 0; write++) {
        StorageSet *set = records_lookup(type, (uint64_t)write->dstSet);
        set = set ? set : records_add(type, (uint64_t)write->dstSet, device, sizeof *set);
        note_storage(write, &set->binding, &set->view);
    }
}

/* Null for a bind point that draws. */
static VkImageView *views_at(VkCommandBuffer commands, VkPipelineBindPoint point)
{
    if (point == VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR)
        return recordings_find(commands)->ray_storage;
    return point == VK_PIPELINE_BIND_POINT_COMPUTE ? recordings_find(commands)->storage : NULL;
}

static void note_sets(VkCommandBuffer commands, VkPipelineBindPoint point, uint32_t first, uint32_t count,
                      const VkDescriptorSet *sets)
{
    VkImageView *views = views_at(commands, point);
    for (uint32_t i = 0; views && i < count && first + i < MOST_SETS; i++) {
        const StorageSet *set = records_lookup(WATCHED(VK_OBJECT_TYPE_DESCRIPTOR_SET), (uint64_t)sets[i]);
        views[first + i] = set ? set->view : VK_NULL_HANDLE;
    }
}

static void note_pushed(VkCommandBuffer commands, VkPipelineBindPoint point, uint32_t set, uint32_t count,
                        const VkWriteDescriptorSet *writes)
{
    VkImageView *views = views_at(commands, point);
    for (uint32_t i = 0, binding = 0; views && i < count && set < MOST_SETS; i++)
        note_storage(&writes[i], &binding, &views[set]);
}

#ifdef VK_EXT_descriptor_buffer
WATCHER(void, vkCmdSetDescriptorBufferOffsetsEXT, VkCommandBuffer commands, VkPipelineBindPoint point,
        VkPipelineLayout layout, uint32_t first, uint32_t count, const uint32_t *buffers, const VkDeviceSize *offsets)
{
    next_vkCmdSetDescriptorBufferOffsetsEXT(commands, point, layout, first, count, buffers, offsets);
    for (uint32_t i = 0; i < count; i++) {
        VkDescriptorSet set = placed_set_at(recordings_find(commands)->record.device, buffers[i], offsets[i]);
        note_sets(commands, point, first + i, 1, &set);
    }
}
#endif

/* clang-format off */
AFTER(vkUpdateDescriptorSets, note_writes(device, n, writes), (device, n, writes, m, copies),
      VkDevice device, uint32_t n, const VkWriteDescriptorSet *writes, uint32_t m, const VkCopyDescriptorSet *copies)
AFTER(vkCmdBindDescriptorSets, note_sets(c, point, first, n, sets), (c, point, layout, first, n, sets, m, offsets),
      VkCommandBuffer c, VkPipelineBindPoint point, VkPipelineLayout layout, uint32_t first, uint32_t n,
      const VkDescriptorSet *sets, uint32_t m, const uint32_t *offsets)
AFTER(vkCmdPushDescriptorSetKHR, note_pushed(c, point, set, n, writes), (c, point, layout, set, n, writes),
      VkCommandBuffer c, VkPipelineBindPoint point, VkPipelineLayout layout, uint32_t set, uint32_t n,
      const VkWriteDescriptorSet *writes)
/* clang-format on */

void storage_track(void)
{
    WATCH(vkUpdateDescriptorSets);
    WATCH(vkCmdBindDescriptorSets);
    WATCH(vkCmdPushDescriptorSetKHR);
#ifdef VK_EXT_descriptor_buffer
    WATCH(vkCmdSetDescriptorBufferOffsetsEXT);
    placed_watcher = note_writes;
#endif
}

HarnessVkSurface storage_target(const VkImageView views[MOST_SETS])
{
    for (size_t set = MOST_SETS; set-- > 0;) {
        HarnessVkSurface surface = surfaces_of_view(views[set]);
        if (surface.image)
            return surface;
    }
    return (HarnessVkSurface){0};
}
