/* A pass cannot be ended while a query or the like that began in it is active. A look is then owed until it can be, and
 * no further event is made meanwhile, so what it sees is still exact. */
#include "inspect/vulkan/targets.h"

#include "inspect/actions.h"
#include "inspect/api.h"
#include "inspect/events.h"
#include "inspect/vulkan/passes.h"
#include "inspect/vulkan/readback.h"
#include "inspect/vulkan/storage.h"
#include "inspect/vulkan/watcher.h"

#include <string.h>

static const char *event_call;
static HarnessWrites event_writes;
static HarnessVkSurface named_target;
static int looks_owed;

static VkCommandBuffer commands_of(const HarnessRecording *recording)
{
    return (VkCommandBuffer)recording->record.handle;
}

HarnessVkSurface targets_current(void)
{
    if (event_writes == HARNESS_WRITES_STORAGE)
        return storage_target(recordings_current()->storage);
    if (event_writes == HARNESS_WRITES_RAY_STORAGE)
        return storage_target(recordings_current()->ray_storage);
    return event_writes == HARNESS_WRITES_ARGUMENT ? named_target : passes_target(&recordings_current()->pass);
}

bool targets_draws_meshes(void)
{
    return event_writes == HARNESS_WRITES_MESHES;
}

bool harness_api_is_event(const char *call, void *stream)
{
    event_call = call;
    event_writes = harness_actions_writes(call);
    recordings_set_current(stream);
    if (event_writes == HARNESS_WRITES_EITHER && recordings_current()->pass.kind == OUTSIDE_PASS)
        event_writes =
            storage_target(recordings_current()->storage).image ? HARNESS_WRITES_STORAGE : HARNESS_WRITES_RAY_STORAGE;
    named_target = (HarnessVkSurface){0};
    return true;
}

bool harness_api_has_room(void)
{
    return !looks_owed && readback_has_room();
}

static void take_look(HarnessRecording *recording, HarnessVkSurface target, const HarnessLook *look)
{
    if (target.image)
        passes_suspend(recording);
    readback_look(commands_of(recording), target, look);
    if (target.image)
        passes_resume(recording);
}

static void take_dump(HarnessRecording *recording)
{
    passes_suspend(recording);
    readback_dump(commands_of(recording), recording->record.device);
    passes_resume(recording);
}

bool harness_api_arrives_later(void)
{
    return event_writes == HARNESS_WRITES_ARGUMENT;
}

size_t harness_api_targets(HarnessTarget targets[HARNESS_MOST_TARGETS])
{
    HarnessVkSurface surface = targets_current();
    if (!surface.image)
        return 0;
    VkExtent3D extent = resources_image_extent(surface.image, surface.level);
    *targets = (HarnessTarget){.width = (int)extent.width, .height = (int)extent.height};
    surfaces_name(surface, targets->name, sizeof targets->name);
    return 1;
}

void harness_api_look(const HarnessLook *looks, size_t count)
{
    for (const HarnessLook *look = looks; look < looks + count; look++)
        if (!recordings_current()->holds) {
            take_look(recordings_current(), targets_current(), look);
        } else if (!look->before) {
            looks_owed += !recordings_current()->owed.event;
            recordings_current()->owed = *look;
        }
}

void harness_api_dump(void)
{
    if (harness_watching && recordings_current()->holds) {
        recordings_current()->owes_dump = true;
    } else if (harness_watching) {
        take_dump(recordings_current());
    } else {
        for (HarnessDevice *device = devices; device; device = device->next) {
            readback_dump(devices_begin_commands(device), device);
            devices_end_commands(device);
        }
        readback_deliver();
    }
}

void targets_end_frame(void)
{
    looks_owed = 0;
}

static void settle(HarnessRecording *recording)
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
    HarnessRecording *recording = recordings_find(commands);
    recording->queries += queries;
    recording->holds += recording->pass.kind != OUTSIDE_PASS;
}

static void release(VkCommandBuffer commands, int queries)
{
    HarnessRecording *recording = recordings_find(commands);
    recording->queries -= queries;
    if (recording->pass.kind != OUTSIDE_PASS && --recording->holds == 0)
        settle(recording);
}

static void name_target(VkImage image, uint32_t level, uint32_t layer)
{
    named_target = (HarnessVkSurface){resources_find_image(image), level, layer};
    harness_events_arrive();
}

static void name_layers(VkImage image, VkImageSubresourceLayers layers)
{
    name_target(image, layers.mipLevel, layers.baseArrayLayer);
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
/* clang-format on */

void targets_track(void)
{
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
}
