#include "inspect/vulkan/storage.h"

#include "inspect/vulkan/watcher.h"
#include "vulkan/placed/placed.h"

#include <string.h>

#define STORAGE_SET WATCHED(VK_OBJECT_TYPE_DESCRIPTOR_SET)

typedef struct Binding {
    struct Binding *next; /* a lower one */
    uint32_t number, count;
    VkImageView *views; /* null for an element that is no storage image */
} Binding;

/* It outlives its set, and serves the next that has the handle. */
typedef struct {
    HarnessRecord record;
    Binding *bindings;
} StorageSet;

/* With at least so many elements. */
static Binding *binding_of(VkDevice device, VkDescriptorSet handle, uint32_t number, uint32_t count)
{
    StorageSet *set = records_lookup(STORAGE_SET, (uint64_t)handle);
    set = set ? set : records_add(STORAGE_SET, (uint64_t)handle, device, sizeof *set);
    Binding **place = &set->bindings;
    while (*place && (*place)->number > number)
        place = &(*place)->next;
    if (!*place || (*place)->number != number) {
        Binding *added = harness_allocate(sizeof *added);
        *added = (Binding){.next = *place, .number = number};
        *place = added;
    }
    Binding *binding = *place;
    if (binding->count < count)
        binding->views = harness_resize((void *)binding->views, count * sizeof(VkImageView));
    while (binding->count < count)
        binding->views[binding->count++] = VK_NULL_HANDLE;
    return binding;
}

static Binding *first_binding(VkDescriptorSet handle)
{
    const StorageSet *set = records_lookup(STORAGE_SET, (uint64_t)handle);
    return set ? set->bindings : NULL;
}

static void note_write(VkDevice device, VkDescriptorSet set, const VkWriteDescriptorSet *write)
{
    bool is_storage = write->descriptorType == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    uint32_t first = write->dstArrayElement, end = first + write->descriptorCount;
    if (!is_storage && !first_binding(set))
        return;
    Binding *binding = binding_of(device, set, write->dstBinding, is_storage ? end : 0);
    for (uint32_t i = first; i < end && i < binding->count; i++)
        binding->views[i] = is_storage ? write->pImageInfo[i - first].imageView : VK_NULL_HANDLE;
}

static void note_writes(VkDevice device, uint32_t count, const VkWriteDescriptorSet *writes)
{
    for (uint32_t i = 0; i < count; i++)
        note_write(device, writes[i].dstSet, &writes[i]);
}

static void note_sets(VkCommandBuffer commands, VkPipelineBindPoint point, uint32_t first, uint32_t count,
                      const VkDescriptorSet *sets)
{
    for (uint32_t i = 0; i < count && first + i < MOST_SETS; i++)
        recordings_find(commands)->sets[recordings_point(point)][first + i] = sets[i];
}

/* What is pushed goes to a set whose handle is the address of its place in the recording. */
static void note_pushed(VkCommandBuffer commands, VkPipelineBindPoint point, uint32_t set, uint32_t count,
                        const VkWriteDescriptorSet *writes)
{
    HarnessRecording *recording = recordings_find(commands);
    for (uint32_t i = 0; i < count && set < MOST_SETS; i++) {
        VkDescriptorSet *place = &recording->sets[recordings_point(point)][set];
        *place = (VkDescriptorSet)place;
        note_write(recording->record.device->handle, *place, &writes[i]);
    }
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

static void note_copy(VkDevice device, VkDescriptorSet original, VkDescriptorSet copy)
{
    for (const Binding *it = first_binding(original); it; it = it->next)
        if (it->count)
            memcpy((void *)binding_of(device, copy, it->number, it->count)->views, (const void *)it->views,
                   it->count * sizeof(VkImageView));
}
#endif

/* clang-format off */
AFTER(vkUpdateDescriptorSets, note_writes(device, n, writes), (device, n, writes, m, copies),
      VkDevice device, uint32_t n, const VkWriteDescriptorSet *writes, uint32_t m, const VkCopyDescriptorSet *copies)
AFTER(vkCmdBindDescriptorSets, note_sets(c, point, first, n, sets), (c, point, layout, first, n, sets, m, offsets),
      VkCommandBuffer c, VkPipelineBindPoint point, VkPipelineLayout layout, uint32_t first, uint32_t n,
      const VkDescriptorSet *sets, uint32_t m, const uint32_t *offsets)
#define PUSH(command)                                                                                                  \
    AFTER(command, note_pushed(c, point, set, n, writes), (c, point, layout, set, n, writes), VkCommandBuffer c,       \
          VkPipelineBindPoint point, VkPipelineLayout layout, uint32_t set, uint32_t n,                                \
          const VkWriteDescriptorSet *writes)
/* clang-format on */

PUSH(vkCmdPushDescriptorSetKHR)
#ifdef HAS_vkCmdPushDescriptorSet
PUSH(vkCmdPushDescriptorSet)
#endif

void storage_track(void)
{
    WATCH(vkUpdateDescriptorSets);
    WATCH(vkCmdBindDescriptorSets);
    WATCH(vkCmdPushDescriptorSetKHR);
#ifdef HAS_vkCmdPushDescriptorSet
    WATCH(vkCmdPushDescriptorSet);
#endif
#ifdef VK_EXT_descriptor_buffer
    WATCH(vkCmdSetDescriptorBufferOffsetsEXT);
    placed_watcher = note_writes;
    placed_copy_watcher = note_copy;
#endif
}

void storage_visit(const HarnessRecording *recording, HarnessBindPoint point, const HarnessStores *stores,
                   void (*visit)(VkImageView view))
{
    for (size_t set = MOST_SETS; set-- > 0;)
        for (const Binding *it = stores->images[set] ? first_binding(recording->sets[point][set]) : NULL; it;
             it = it->next)
            for (uint32_t i = 0; stores->images[set] >> it->number % 64 & 1 && i < it->count; i++)
                if (it->views[i])
                    visit(it->views[i]);
}
