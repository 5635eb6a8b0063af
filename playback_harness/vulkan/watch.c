/* Which image each event writes, and when it can be looked at.
 *
 * A pass cannot be ended while a query or the like that began in it is active. A look is then owed until it can be, and
 * no further event is made meanwhile, so what it sees is still exact. */
#include "watch.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    Record record;
    uint32_t binding;
    VkImageView view;
} StorageSet;

static bool watching;
static Recording *current;
static const char *event_call;
static Surface named_target;
static HarnessLook waiting_look; /* from before a copy whose arguments had yet to be seen */
static int looks_owed;

void harness_api_watch(void)
{
    watching = true;
}

Recording *recording_find(VkCommandBuffer commands)
{
    return record_find(WATCHED(VK_OBJECT_TYPE_COMMAND_BUFFER), (uint64_t)commands);
}

Recording *recording_current(void)
{
    return current;
}

static VkCommandBuffer commands_of(const Recording *recording)
{
    return (VkCommandBuffer)recording->record.handle;
}

Surface surface_of_view(VkImageView handle)
{
    const View *view = record_lookup(VK_OBJECT_TYPE_IMAGE_VIEW, (uint64_t)handle);
    Image *image = view ? record_lookup(VK_OBJECT_TYPE_IMAGE, (uint64_t)view->info.image) : NULL;
    if (!image)
        return (Surface){0};
    return (Surface){image, view->info.subresourceRange.baseMipLevel, view->info.subresourceRange.baseArrayLayer};
}

void surface_name(Surface surface, char *name, size_t size)
{
    const char *variable = surface.image ? harness_variable_at(surface.image->record.variable) : "";
    harness_name_image(name, size, variable ? variable : "image", (int)surface.level, (int)surface.layer);
}

static bool names_its_target(void)
{
    return strstr(event_call, "Image") && !strstr(event_call, "ImageToBuffer");
}

Surface watch_target(void)
{
    if (!strstr(event_call, "Dispatch"))
        return names_its_target() ? named_target : passes_target(&current->pass);
    for (size_t set = MOST_SETS; set-- > 0;) {
        Surface surface = surface_of_view(current->storage[set]);
        if (surface.image)
            return surface;
    }
    return (Surface){0};
}

bool harness_api_is_event(const char *call, void *stream)
{
    event_call = call;
    current = recording_find(stream);
    named_target = (Surface){0};
    return true;
}

bool harness_api_can_look(void)
{
    return !looks_owed && readback_has_room();
}

static void take_look(Recording *recording, Surface target, const HarnessLook *look)
{
    if (target.image)
        passes_suspend(recording);
    readback_look(commands_of(recording), target, look);
    if (target.image)
        passes_resume(recording);
}

static void take_dump(Recording *recording)
{
    passes_suspend(recording);
    readback_dump(commands_of(recording), recording->record.device);
    passes_resume(recording);
}

void harness_api_look(const HarnessLook *look)
{
    if (look->before && names_its_target()) {
        waiting_look = *look;
    } else if (!current->holds) {
        take_look(current, watch_target(), look);
    } else if (!look->before) {
        current->owed = *look;
        looks_owed++;
    }
}

void harness_api_dump(void)
{
    if (harness_watching && current->holds) {
        current->owes_dump = true;
    } else if (harness_watching) {
        take_dump(current);
    } else {
        for (Device *device = devices; device; device = device->next) {
            readback_dump(chores_begin(device), device);
            chores_end(device);
        }
        readback_deliver();
    }
}

/* Vulkan cannot be asked for its state. */
void harness_api_describe(void)
{
}

void harness_api_deliver(void)
{
    wait_for_devices();
    readback_deliver();
    timers_deliver();
    looks_owed = 0;
}

static void settle(Recording *recording)
{
    if (recording->owed.event) {
        take_look(recording, passes_target(&recording->pass), &recording->owed);
        looks_owed--;
    }
    if (recording->owes_dump)
        take_dump(recording);
    recording->owed.event = 0;
    recording->owes_dump = false;
}

static void hold(VkCommandBuffer commands, int queries)
{
    Recording *recording = recording_find(commands);
    recording->queries += queries;
    recording->holds += recording->pass.kind != OUTSIDE_PASS;
}

static void release(VkCommandBuffer commands, int queries)
{
    Recording *recording = recording_find(commands);
    recording->queries -= queries;
    if (recording->pass.kind != OUTSIDE_PASS && --recording->holds == 0)
        settle(recording);
}

static void name_target(VkImage image, uint32_t level, uint32_t layer)
{
    named_target = (Surface){image_find(image), level, layer};
    if (waiting_look.event)
        take_look(current, named_target, &waiting_look);
    waiting_look.event = 0;
}

static void name_layers(VkImage image, VkImageSubresourceLayers layers)
{
    name_target(image, layers.mipLevel, layers.baseArrayLayer);
}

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
        StorageSet *set = record_lookup(type, (uint64_t)write->dstSet);
        set = set ? set : record_add(type, (uint64_t)write->dstSet, device, sizeof *set);
        note_storage(write, &set->binding, &set->view);
    }
}

static void note_sets(VkCommandBuffer commands, VkPipelineBindPoint point, uint32_t first, uint32_t count,
                      const VkDescriptorSet *sets)
{
    for (uint32_t i = 0; point == VK_PIPELINE_BIND_POINT_COMPUTE && i < count && first + i < MOST_SETS; i++) {
        const StorageSet *set = record_lookup(WATCHED(VK_OBJECT_TYPE_DESCRIPTOR_SET), (uint64_t)sets[i]);
        recording_find(commands)->storage[first + i] = set ? set->view : VK_NULL_HANDLE;
    }
}

static void note_pushed(VkCommandBuffer commands, VkPipelineBindPoint point, uint32_t set, uint32_t count,
                        const VkWriteDescriptorSet *writes)
{
    for (uint32_t i = 0, binding = 0; point == VK_PIPELINE_BIND_POINT_COMPUTE && i < count && set < MOST_SETS; i++)
        note_storage(&writes[i], &binding, &recording_find(commands)->storage[set]);
}

WATCHER(VkResult, vkAllocateCommandBuffers, VkDevice device, const VkCommandBufferAllocateInfo *info,
        VkCommandBuffer *made)
{
    MUST(next_vkAllocateCommandBuffers(device, info, made));
    const VkObjectType type = WATCHED(VK_OBJECT_TYPE_COMMAND_BUFFER);
    for (uint32_t i = 0; i < info->commandBufferCount; i++) {
        Recording *recording = record_lookup(type, (uint64_t)made[i]);
        recording = recording ? recording : record_add(type, (uint64_t)made[i], device, sizeof *recording);
        recording->record.device = devices_find(device);
    }
    return VK_SUCCESS;
}

WATCHER(VkResult, vkBeginCommandBuffer, VkCommandBuffer commands, const VkCommandBufferBeginInfo *info)
{
    Recording *recording = recording_find(commands);
    *recording = (Recording){.record = recording->record};
    return next_vkBeginCommandBuffer(commands, info);
}

WATCHER(VkResult, vkCreateImage, VkDevice device, const VkImageCreateInfo *given,
        const VkAllocationCallbacks *allocator, VkImage *image)
{
    VkImageCreateInfo info = *given;
    info.usage =
        (info.usage & ~(VkImageUsageFlags)VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT) | VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    return next_vkCreateImage(device, &info, allocator, image);
}

WATCHER(VkResult, vkCreateBuffer, VkDevice device, const VkBufferCreateInfo *given,
        const VkAllocationCallbacks *allocator, VkBuffer *buffer)
{
    VkBufferCreateInfo info = *given;
    info.usage |= VK_BUFFER_USAGE_TRANSFER_SRC_BIT;
    return next_vkCreateBuffer(device, &info, allocator, buffer);
}

/* The harness's own copies pass through here too, so only an event's call names a target. */
#define COPY(command, note, arguments, ...)                                                                            \
    WATCHER(void, command, __VA_ARGS__)                                                                                \
    {                                                                                                                  \
        if (harness_watching && !named_target.image && event_call && !strcmp(event_call, #command))                    \
            note;                                                                                                      \
        next_##command arguments;                                                                                      \
    }
#define COPY2(command, Info, layers)                                                                                   \
    COPY(command, name_layers(info->dstImage, info->pRegions->layers), (c, info), VkCommandBuffer c, const Info *info) \
    COPY(command##KHR, name_layers(info->dstImage, info->pRegions->layers), (c, info), VkCommandBuffer c,              \
         const Info *info)

/* clang-format off */
COPY(vkCmdCopyImage, name_layers(to, r->dstSubresource), (c, from, a, to, b, n, r),
     VkCommandBuffer c, VkImage from, VkImageLayout a, VkImage to, VkImageLayout b, uint32_t n, const VkImageCopy *r)
COPY(vkCmdResolveImage, name_layers(to, r->dstSubresource), (c, from, a, to, b, n, r),
     VkCommandBuffer c, VkImage from, VkImageLayout a, VkImage to, VkImageLayout b, uint32_t n, const VkImageResolve *r)
COPY(vkCmdBlitImage, name_layers(to, r->dstSubresource), (c, from, a, to, b, n, r, filter), VkCommandBuffer c,
     VkImage from, VkImageLayout a, VkImage to, VkImageLayout b, uint32_t n, const VkImageBlit *r, VkFilter filter)
COPY(vkCmdCopyBufferToImage, name_layers(to, r->imageSubresource), (c, from, to, b, n, r),
     VkCommandBuffer c, VkBuffer from, VkImage to, VkImageLayout b, uint32_t n, const VkBufferImageCopy *r)
COPY(vkCmdClearColorImage, name_target(to, r->baseMipLevel, r->baseArrayLayer), (c, to, b, value, n, r),
     VkCommandBuffer c, VkImage to, VkImageLayout b, const VkClearColorValue *value, uint32_t n,
     const VkImageSubresourceRange *r)
COPY(vkCmdClearDepthStencilImage, name_target(to, r->baseMipLevel, r->baseArrayLayer), (c, to, b, value, n, r),
     VkCommandBuffer c, VkImage to, VkImageLayout b, const VkClearDepthStencilValue *value, uint32_t n,
     const VkImageSubresourceRange *r)
COPY2(vkCmdCopyImage2, VkCopyImageInfo2, dstSubresource)
COPY2(vkCmdResolveImage2, VkResolveImageInfo2, dstSubresource)
COPY2(vkCmdBlitImage2, VkBlitImageInfo2, dstSubresource)
COPY2(vkCmdCopyBufferToImage2, VkCopyBufferToImageInfo2, imageSubresource)

AFTER(vkCmdBeginQuery, hold(c, 1), (c, pool, query, flags),
      VkCommandBuffer c, VkQueryPool pool, uint32_t query, VkQueryControlFlags flags)
AFTER(vkCmdEndQuery, release(c, 1), (c, pool, query), VkCommandBuffer c, VkQueryPool pool, uint32_t query)
AFTER(vkCmdBeginQueryIndexedEXT, hold(c, 1), (c, pool, query, flags, index),
      VkCommandBuffer c, VkQueryPool pool, uint32_t query, VkQueryControlFlags flags, uint32_t index)
AFTER(vkCmdEndQueryIndexedEXT, release(c, 1), (c, pool, query, index),
      VkCommandBuffer c, VkQueryPool pool, uint32_t query, uint32_t index)
AFTER(vkCmdBeginTransformFeedbackEXT, hold(c, 0), (c, first, n, buffers, offsets),
      VkCommandBuffer c, uint32_t first, uint32_t n, const VkBuffer *buffers, const VkDeviceSize *offsets)
AFTER(vkCmdEndTransformFeedbackEXT, release(c, 0), (c, first, n, buffers, offsets),
      VkCommandBuffer c, uint32_t first, uint32_t n, const VkBuffer *buffers, const VkDeviceSize *offsets)
AFTER(vkCmdBeginConditionalRenderingEXT, hold(c, 0), (c, info),
      VkCommandBuffer c, const VkConditionalRenderingBeginInfoEXT *info)
AFTER(vkCmdEndConditionalRenderingEXT, release(c, 0), (c), VkCommandBuffer c)

AFTER(vkUpdateDescriptorSets, note_writes(device, n, writes), (device, n, writes, m, copies),
      VkDevice device, uint32_t n, const VkWriteDescriptorSet *writes, uint32_t m, const VkCopyDescriptorSet *copies)
AFTER(vkCmdBindDescriptorSets, note_sets(c, point, first, n, sets), (c, point, layout, first, n, sets, m, offsets),
      VkCommandBuffer c, VkPipelineBindPoint point, VkPipelineLayout layout, uint32_t first, uint32_t n,
      const VkDescriptorSet *sets, uint32_t m, const uint32_t *offsets)
AFTER(vkCmdPushDescriptorSetKHR, note_pushed(c, point, set, n, writes), (c, point, layout, set, n, writes),
      VkCommandBuffer c, VkPipelineBindPoint point, VkPipelineLayout layout, uint32_t set, uint32_t n,
      const VkWriteDescriptorSet *writes)
/* clang-format on */

void watch_track(void)
{
    if (!watching)
        return;
    WATCH(vkAllocateCommandBuffers);
    WATCH(vkBeginCommandBuffer);
    WATCH(vkCreateImage);
    WATCH(vkCreateBuffer);

    WATCH(vkCmdCopyImage);
    WATCH(vkCmdResolveImage);
    WATCH(vkCmdBlitImage);
    WATCH(vkCmdCopyBufferToImage);
    WATCH(vkCmdClearColorImage);
    WATCH(vkCmdClearDepthStencilImage);
    WATCH_BOTH(vkCmdCopyImage2);
    WATCH_BOTH(vkCmdResolveImage2);
    WATCH_BOTH(vkCmdBlitImage2);
    WATCH_BOTH(vkCmdCopyBufferToImage2);

    WATCH(vkCmdBeginQuery);
    WATCH(vkCmdEndQuery);
    WATCH(vkCmdBeginQueryIndexedEXT);
    WATCH(vkCmdEndQueryIndexedEXT);
    WATCH(vkCmdBeginTransformFeedbackEXT);
    WATCH(vkCmdEndTransformFeedbackEXT);
    WATCH(vkCmdBeginConditionalRenderingEXT);
    WATCH(vkCmdEndConditionalRenderingEXT);

    WATCH(vkUpdateDescriptorSets);
    WATCH(vkCmdBindDescriptorSets);
    WATCH(vkCmdPushDescriptorSetKHR);
    passes_track();
    timers_track();
}
