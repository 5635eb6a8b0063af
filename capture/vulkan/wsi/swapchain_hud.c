#include "capture/vulkan/wsi/swapchain_hud.h"

#include "capture/core/hud.h"
#include "capture/core/session.h"
#include "capture/vulkan/contents/transfer.h"
#include "capture/vulkan/objects/queues.h"
#include "capture/vulkan/objects/sync.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { TIMEOUT_SECONDS = 10, MOST_WAITS = 16, AREA_PIXELS = HUD_MOST_WIDTH * HUD_MOST_HEIGHT };

static const uint64_t TIMEOUT = TIMEOUT_SECONDS * UINT64_C(1000000000);

typedef struct HudJob {
    VkCommandBuffer commands;
    VkFence done;
    bool pending;
    HudArea recorded; /* what its commands copy; empty if it has none */
} HudJob;

/* Each image's part of the HUD's buffer. */
typedef struct HudPixels {
    uint32_t panel[AREA_PIXELS], covered[AREA_PIXELS];
} HudPixels;

typedef struct HudSlot {
    HudJob show, hide;
    VkSemaphore shown;
    HudArea area; /* empty unless the image has the HUD on it */
} HudSlot;

struct SwapchainHud {
    Hud shared;
    HudTarget target;
    LayerDevice *device;
    const VkImage *images;
    VkQueue queue; /* the only one that it uses: that of the first present, if its family owns the image */
    bool ready;
    VkCommandPool pool;
    VkFence acquired; /* lent to an acquire that has none */
    VkBuffer buffer;
    VkDeviceMemory memory;
    HudPixels *rooms;
    uint32_t panel[AREA_PIXELS]; /* painted here, where the last frame's pixels are, and no device reads */
    uint32_t count;
    HudSlot slots[];
};

static atomic_bool disabled;

#define CALL(command, ...) NEXT(hud->device, command)(hud->device->handle, __VA_ARGS__)

static bool find_layout(VkFormat format, HudLayout *layout)
{
    static const struct {
        VkFormat format;
        HudLayout layout;
    } layouts[] = {
        {VK_FORMAT_R8G8B8A8_UNORM, HUD_RGBA8},
        {VK_FORMAT_R8G8B8A8_SRGB, HUD_RGBA8},
        {VK_FORMAT_B8G8R8A8_UNORM, HUD_BGRA8},
        {VK_FORMAT_B8G8R8A8_SRGB, HUD_BGRA8},
        {VK_FORMAT_A2B10G10R10_UNORM_PACK32, HUD_RGB10A2},
        {VK_FORMAT_A2R10G10B10_UNORM_PACK32, HUD_BGR10A2},
    };
    for (size_t i = 0; i < COUNT_OF(layouts); i++)
        if (layouts[i].format == format) {
            *layout = layouts[i].layout;
            return true;
        }
    return false;
}

SwapchainHud *swapchain_hud_create(LayerDevice *device, const VkSwapchainCreateInfoKHR *info, const VkImage *images,
                                   uint32_t count)
{
    const VkImageUsageFlags needed = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    HudTarget target = {.width = info->imageExtent.width, .height = info->imageExtent.height, .keeps_pixels = true};
    bool can = session_hud_wanted() && (info->imageUsage & needed) == needed &&
               info->presentMode <= VK_PRESENT_MODE_FIFO_RELAXED_KHR &&
               !(info->flags & VK_SWAPCHAIN_CREATE_PROTECTED_BIT_KHR) && find_layout(info->imageFormat, &target.layout);
    SwapchainHud *hud = can ? calloc(1, sizeof *hud + count * sizeof(HudSlot)) : NULL;
    if (hud) {
        hud->target = target;
        hud->device = device;
        hud->images = images;
        hud->count = count;
    }
    return hud;
}

static bool job_init(SwapchainHud *hud, HudJob *job)
{
    VkCommandBufferAllocateInfo commands = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL, hud->pool,
                                            VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    return CALL(vkAllocateCommandBuffers, &commands, &job->commands) == VK_SUCCESS &&
           hud->device->set_loader_data(hud->device->handle, job->commands) == VK_SUCCESS &&
           CALL(vkCreateFence, &fence, NULL, &job->done) == VK_SUCCESS;
}

static bool await_fence(SwapchainHud *hud, VkFence fence)
{
    return fence && dispatch_note_result(hud->device, CALL(vkWaitForFences, 1, &fence, VK_TRUE, TIMEOUT)) == VK_SUCCESS;
}

static bool job_wait(SwapchainHud *hud, HudJob *job)
{
    if (job->pending && await_fence(hud, job->done))
        job->pending = CALL(vkResetFences, 1, &job->done) != VK_SUCCESS;
    return !job->pending;
}

static bool make_buffer(SwapchainHud *hud)
{
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = hud->count * sizeof(HudPixels),
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
    };
    if (CALL(vkCreateBuffer, &info, NULL, &hud->buffer) != VK_SUCCESS)
        return false;
    VkMemoryRequirements needs;
    CALL(vkGetBufferMemoryRequirements, hud->buffer, &needs);
    VkMemoryPropertyFlags visible = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    return transfer_allocate(hud->device, needs, visible, &hud->memory) &&
           CALL(vkBindBufferMemory, hud->buffer, hud->memory, 0) == VK_SUCCESS &&
           CALL(vkMapMemory, hud->memory, 0, VK_WHOLE_SIZE, 0, (void **)&hud->rooms) == VK_SUCCESS;
}

static bool make_objects(SwapchainHud *hud, uint32_t family)
{
    VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL,
                                    VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, family};
    VkSemaphoreCreateInfo semaphore = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    bool made = CALL(vkCreateCommandPool, &pool, NULL, &hud->pool) == VK_SUCCESS &&
                CALL(vkCreateFence, &fence, NULL, &hud->acquired) == VK_SUCCESS && make_buffer(hud);
    for (HudSlot *slot = hud->slots; made && slot < hud->slots + hud->count; slot++)
        made = job_init(hud, &slot->show) && job_init(hud, &slot->hide) &&
               CALL(vkCreateSemaphore, &semaphore, NULL, &slot->shown) == VK_SUCCESS;
    return made;
}

void swapchain_hud_destroy(SwapchainHud *hud)
{
    if (!hud)
        return;
    bool idle = true;
    for (HudSlot *slot = hud->slots; idle && slot < hud->slots + hud->count; slot++)
        idle = (job_wait(hud, &slot->show) && job_wait(hud, &slot->hide)) || hud->device->loss;
    for (HudSlot *slot = hud->slots; idle && slot < hud->slots + hud->count; slot++) {
        CALL(vkDestroyFence, slot->show.done, NULL);
        CALL(vkDestroyFence, slot->hide.done, NULL);
        CALL(vkDestroySemaphore, slot->shown, NULL);
    }
    if (idle) {
        CALL(vkDestroyFence, hud->acquired, NULL);
        CALL(vkDestroyCommandPool, hud->pool, NULL);
        CALL(vkDestroyBuffer, hud->buffer, NULL);
        CALL(vkFreeMemory, hud->memory, NULL);
    }
    free(hud);
}

/* The barrier orders all other commands too, and so the uses of the HUD's buffer. */
static void change_layout(const SwapchainHud *hud, const HudJob *job, uint32_t index, VkImageLayout from,
                          VkImageLayout to)
{
    VkMemoryBarrier memory = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT,
                              VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    VkImageSubresourceRange range = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
    VkImageMemoryBarrier image = transfer_image_barrier(hud->images[index], range, from, to);
    PFN_vkCmdPipelineBarrier barrier = NEXT(hud->device, vkCmdPipelineBarrier);
    barrier(job->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1, &memory, 0,
            NULL, 1, &image);
}

static VkBufferImageCopy region_of(const SwapchainHud *hud, const uint32_t *pixels, HudArea area)
{
    return (VkBufferImageCopy){
        .bufferOffset = (VkDeviceSize)((const char *)pixels - (const char *)hud->rooms),
        .imageSubresource = {.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT, .layerCount = 1},
        .imageOffset = {(int32_t)area.x, (int32_t)area.y, 0},
        .imageExtent = {area.width, area.height, 1},
    };
}

/* Writes the pixels over the area, having first saved what is there if `saved` is not null. A job always has
 * the same image and pixels, so its commands serve until the area changes. */
static bool record(SwapchainHud *hud, HudJob *job, uint32_t index, HudArea area, const uint32_t *saved,
                   const uint32_t *pixels)
{
    const VkImageLayout source = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, target = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    const LayerDevice *device = hud->device;
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    if (memcmp(&job->recorded, &area, sizeof area) == 0)
        return true;
    job->recorded = (HudArea){0};
    if (NEXT(device, vkBeginCommandBuffer)(job->commands, &info) != VK_SUCCESS)
        return false;
    if (saved) {
        VkBufferImageCopy region = region_of(hud, saved, area);
        change_layout(hud, job, index, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR, source);
        NEXT(device, vkCmdCopyImageToBuffer)(job->commands, hud->images[index], source, hud->buffer, 1, &region);
    }
    VkBufferImageCopy region = region_of(hud, pixels, area);
    change_layout(hud, job, index, saved ? source : VK_IMAGE_LAYOUT_PRESENT_SRC_KHR, target);
    NEXT(device, vkCmdCopyBufferToImage)(job->commands, hud->buffer, hud->images[index], target, 1, &region);
    change_layout(hud, job, index, target, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    if (NEXT(device, vkEndCommandBuffer)(job->commands) != VK_SUCCESS)
        return false;
    job->recorded = area;
    return true;
}

static bool submit(SwapchainHud *hud, HudJob *job, uint32_t wait_count, const VkSemaphore *waits, VkSemaphore signal)
{
    VkPipelineStageFlags stages[MOST_WAITS];
    for (size_t i = 0; i < MOST_WAITS; i++)
        stages[i] = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    VkSubmitInfo info = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .waitSemaphoreCount = wait_count,
        .pWaitSemaphores = waits,
        .pWaitDstStageMask = stages,
        .commandBufferCount = 1,
        .pCommandBuffers = &job->commands,
        .signalSemaphoreCount = signal != VK_NULL_HANDLE,
        .pSignalSemaphores = &signal,
    };
    LayerQueue *queue = objects_find(hud->device, CLASS_VkQueue, HANDLE(hud->queue));
    /* Another thread may hold the queue's lock while it waits for work that only this thread can release, so the wait
     * for the lock is short then. */
    time_t deadline = time(NULL) + (sync_is_stalled(hud->device) ? 1 : TIMEOUT_SECONDS);
    if (pthread_mutex_timedlock(&queue->lock, &(struct timespec){deadline, 0}) != 0)
        return false;
    VkResult result = NEXT(hud->device, vkQueueSubmit)(hud->queue, 1, &info, job->done);
    job->pending = dispatch_note_result(hud->device, result) == VK_SUCCESS;
    pthread_mutex_unlock(&queue->lock);
    queue->used = true;
    hud->device->busy = true;
    return job->pending;
}

/* A queue that may change the image, or null. One that can only present, or only copy whole tiles, will not do. */
static const LayerQueue *queue_for(const SwapchainHud *hud, VkQueue presenter, uint32_t index)
{
    LayerImage *image = objects_find(hud->device, CLASS_VkImage, HANDLE(hud->images[index]));
    const LayerQueue *queue = objects_find(hud->device, CLASS_VkQueue, HANDLE(hud->queue ? hud->queue : presenter));
    if (!image || !queue || image->resource.ownership.release_count)
        return NULL;
    bool any_family = image->resource.ownership.concurrent || !image_is_readable(image->subresources);
    if (!(any_family && queue->abilities) && queue->family != image->subresources->family)
        queue = hud->queue ? NULL : queues_of_family(hud->device, image->subresources->family);
    return queue && queue->abilities ? queue : NULL;
}

void swapchain_hud_show(SwapchainHud *hud, VkQueue handle, uint32_t index, VkPresentInfoKHR *present)
{
    HudStatus status;
    const LayerQueue *queue = hud && index < hud->count ? queue_for(hud, handle, index) : NULL;
    if (!queue || disabled || present->waitSemaphoreCount > MOST_WAITS || !session_hud_status(&status))
        return;
    if (!hud->queue) {
        hud->queue = (VkQueue)queue->object.handle;
        hud->ready = make_objects(hud, queue->family);
    }
    HudSlot *slot = &hud->slots[index];
    /* If submitted work is waiting for the program, waiting for the HUD's work could block the thread that would
     * release it. */
    if (!hud->ready || hud->queue != handle || sync_is_stalled(hud->device) || !job_wait(hud, &slot->show))
        return;
    HudPixels *room = &hud->rooms[index];
    HudArea area = hud_paint(&hud->shared, &status, hud->target, hud->panel);
    memcpy(room->panel, hud->panel, (size_t)area.width * area.height * sizeof *hud->panel);
    if (!area.width || !record(hud, &slot->show, index, area, room->covered, room->panel) ||
        !submit(hud, &slot->show, present->waitSemaphoreCount, present->pWaitSemaphores, slot->shown))
        return;
    slot->area = area;
    present->waitSemaphoreCount = 1;
    present->pWaitSemaphores = &slot->shown;
}

VkFence swapchain_hud_fence(SwapchainHud *hud, VkFence given)
{
    return !given && hud && hud->ready && sync_is_stalled(hud->device) ? hud->acquired : given;
}

static bool is_only_queue(const SwapchainHud *hud)
{
    size_t cursor = 0;
    for (const LayerQueue *queue; (queue = objects_next(hud->device, CLASS_VkQueue, &cursor));)
        if (queue->used && queue->object.handle != HANDLE(hud->queue))
            return false;
    return true;
}

static bool restore(SwapchainHud *hud, uint32_t index, VkSemaphore semaphore, VkFence fence)
{
    HudSlot *slot = &hud->slots[index];
    if (!job_wait(hud, &slot->hide) || !record(hud, &slot->hide, index, slot->area, NULL, hud->rooms[index].covered))
        return false;
    /* While submitted work is waiting for the program, nothing may wait for the HUD's work. Only the order of a single
     * queue can then put it before the program's drawing. */
    if (sync_is_stalled(hud->device))
        return is_only_queue(hud) && await_fence(hud, fence) && submit(hud, &slot->hide, 0, NULL, VK_NULL_HANDLE);
    /* The acquire's semaphore is waited for and signalled again. Its fence cannot be, so with a fence the HUD's work
     * must finish before the acquire returns. */
    if ((!semaphore && !await_fence(hud, fence)) ||
        !submit(hud, &slot->hide, semaphore != VK_NULL_HANDLE, &semaphore, semaphore))
        return false;
    if (fence)
        job_wait(hud, &slot->hide);
    return true;
}

void swapchain_hud_hide(SwapchainHud *hud, uint32_t index, VkSemaphore semaphore, VkFence fence)
{
    if (!hud || index >= hud->count)
        return;
    if (hud->slots[index].area.width && !restore(hud, index, semaphore, fence) && !hud->device->loss &&
        !atomic_exchange(&disabled, true))
        session_tell("the HUD is now off, since it could not be taken out of an image in time; if the program draws "
                     "over its earlier pictures, start again with --no-hud");
    hud->slots[index].area = (HudArea){0};
    if (fence && fence == hud->acquired)
        hud->ready = await_fence(hud, fence) && CALL(vkResetFences, 1, &fence) == VK_SUCCESS;
}
