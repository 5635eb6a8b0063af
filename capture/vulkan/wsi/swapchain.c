#include "capture/vulkan/wsi/swapchain.h"

#include "capture/vulkan/base/chain.h"
#include "capture/vulkan/contents/contents.h"
#include "capture/vulkan/contents/readback.h"
#include "capture/vulkan/contents/transfer.h"
#include "capture/vulkan/objects/aliases.h"
#include "capture/vulkan/objects/frame.h"
#include "capture/vulkan/objects/image.h"
#include "capture/vulkan/objects/lifetime.h"
#include "capture/vulkan/objects/queues.h"
#include "capture/vulkan/objects/resource.h"
#include "capture/vulkan/objects/sync.h"
#include "capture/vulkan/session/backend.h"
#include "capture/vulkan/wsi/surfaces.h"
#include "capture/vulkan/wsi/swapchain_hud.h"

enum { MOST_IMAGES = 64 };

typedef struct LayerSwapchain {
    LayerObject object;
    uint64_t window;
    WaylandKey *key;
    SwapchainHud *hud;
    uint32_t count;
    VkImage images[MOST_IMAGES];
} LayerSwapchain;

/* The image of the reference picture, from when it is read until its frame ends. Needs objects_lock(). */
static struct {
    uint64_t frame_start;
    LayerDevice *device;
    VkImage image;
} reference;

static void finish_swapchain(LayerObject *object)
{
    const LayerSwapchain *swapchain = (LayerSwapchain *)object;
    swapchain_hud_destroy(swapchain->hud);
    for (uint32_t i = 0; i < swapchain->count; i++) {
        LayerResource *image = objects_find(object->device, CLASS_VkImage, HANDLE(swapchain->images[i]));
        EACH_TWIN (twin, image)
            twin->presentable = false;
        objects_remove((LayerObject *)image);
    }
}

static void add_image(LayerDevice *device, VkImage handle, const VkSwapchainCreateInfoKHR *given)
{
    const VkImageFormatListCreateInfo *list = chain_find(given->pNext, VK_STRUCTURE_TYPE_IMAGE_FORMAT_LIST_CREATE_INFO);
    VkImageFormatListCreateInfo formats = list ? *list : (VkImageFormatListCreateInfo){0};
    formats.pNext = NULL;
    bool mutable_format = given->flags & VK_SWAPCHAIN_CREATE_MUTABLE_FORMAT_BIT_KHR;
    VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .pNext = list ? &formats : NULL,
        .flags = mutable_format ? VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_EXTENDED_USAGE_BIT : 0,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = given->imageFormat,
        .extent = {given->imageExtent.width, given->imageExtent.height, 1},
        .mipLevels = 1,
        .arrayLayers = given->imageArrayLayers,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = given->imageUsage,
        .sharingMode = given->imageSharingMode,
    };
    LayerImage *image = image_add(device, handle, &info);
    if (!image)
        return;
    image->resource.presentable = true;
    vkCreateImage_args args = {.device = device->handle, .pCreateInfo = &info, .pImage = &handle};
    lifetime_describe(&image->resource.object, CMD_vkCreateImage, &args, PHASE_FRAME);
    resource_record_placement(&image->resource.object, PHASE_FRAME);
}

static void track(LayerDevice *device, VkSwapchainKHR handle, const VkSwapchainCreateInfoKHR *info,
                  const VkSwapchainCreateInfoKHR *with_hud)
{
    LayerSwapchain *swapchain = objects_add(device, CLASS_VkSwapchainKHR, HANDLE(handle), sizeof *swapchain);
    if (!swapchain)
        return;
    device->has_swapchain = true;
    swapchain->object.finish = finish_swapchain;
    swapchain->window = surfaces_window(info->surface);
    swapchain->key = surfaces_key(info->surface);
    uint32_t count = 0;
    NEXT(device, vkGetSwapchainImagesKHR)(device->handle, handle, &count, NULL);
    if (count > MOST_IMAGES ||
        NEXT(device, vkGetSwapchainImagesKHR)(device->handle, handle, &count, swapchain->images) != VK_SUCCESS) {
        session_lost_track("a swapchain's images");
        return;
    }
    for (swapchain->count = 0; swapchain->count < count; swapchain->count++)
        add_image(device, swapchain->images[swapchain->count], info);
    swapchain->hud = swapchain_hud_create(device, with_hud, swapchain->images, count);
}

void swapchain_create(const LayerCall *call)
{
    LayerDevice *device = call->device;
    vkCreateSwapchainKHR_args *args = call->args, changed = *args;
    VkSwapchainCreateInfoKHR info = *args->pCreateInfo;
    VkSurfaceCapabilitiesKHR surface;
    if (NEXT(device->instance, vkGetPhysicalDeviceSurfaceCapabilitiesKHR)(device->physical, info.surface, &surface) !=
        VK_SUCCESS)
        surface.supportedUsageFlags = 0;
    info.imageUsage |= surface.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    VkSwapchainCreateInfoKHR with_hud = info;
    with_hud.imageUsage |= surface.supportedUsageFlags & image_usage_for_hud(info.imageUsage);
    changed.pCreateInfo = &with_hud;
    dispatch_forward(call, &changed);
    args->result = changed.result;
    objects_lock();
    if (args->result == VK_SUCCESS)
        track(device, *args->pSwapchain, &info, &with_hud);
    objects_unlock();
}

static VkImage image_of(const LayerDevice *device, VkSwapchainKHR handle, uint32_t index)
{
    const LayerSwapchain *swapchain = objects_find(device, CLASS_VkSwapchainKHR, HANDLE(handle));
    return swapchain && index < swapchain->count ? swapchain->images[index] : VK_NULL_HANDLE;
}

void swapchain_bind_images(const LayerCall *call)
{
    LayerDevice *device = call->device;
    const vkBindImageMemory2_args *args = call->args;
    aliases_bind_images(call);
    for (uint32_t i = 0; args->result == VK_SUCCESS && i < args->bindInfoCount; i++) {
        const VkBindImageMemorySwapchainInfoKHR *place =
            chain_find(args->pBindInfos[i].pNext, VK_STRUCTURE_TYPE_BIND_IMAGE_MEMORY_SWAPCHAIN_INFO_KHR);
        if (!place)
            continue;
        objects_lock();
        LayerImage *image = objects_find(device, CLASS_VkImage, HANDLE(args->pBindInfos[i].image));
        LayerImage *own =
            objects_find(device, CLASS_VkImage, HANDLE(image_of(device, place->swapchain, place->imageIndex)));
        if (image && own) {
            image->resource.presentable = true;
            aliases_join(image, own);
            LayerObject *object = &image->resource.object;
            resource_record_placement(object, frame_has_made(object) ? PHASE_FRAME : PHASE_CREATE);
        }
        objects_unlock();
    }
}

static SwapchainHud *hud_of(const LayerDevice *device, VkSwapchainKHR handle)
{
    const LayerSwapchain *swapchain = objects_find(device, CLASS_VkSwapchainKHR, HANDLE(handle));
    return swapchain ? swapchain->hud : NULL;
}

static VkResult forward_acquire(const LayerCall *call, const VkAcquireNextImageInfoKHR *info, uint32_t *index)
{
    vkAcquireNextImageKHR_args first = {call->device->handle, info->swapchain, info->timeout, info->semaphore,
                                        info->fence,          index,           VK_SUCCESS};
    vkAcquireNextImage2KHR_args second = {call->device->handle, info, index, VK_SUCCESS};
    bool is_first = call->command == CMD_vkAcquireNextImageKHR;
    dispatch_forward(call, is_first ? (void *)&first : &second);
    return is_first ? first.result : second.result;
}

static VkResult acquire(const LayerCall *call, const VkAcquireNextImageInfoKHR *info, uint32_t *index)
{
    LayerDevice *device = call->device;
    VkAcquireNextImageInfoKHR with_hud = *info;
    objects_lock();
    with_hud.fence = swapchain_hud_fence(hud_of(device, info->swapchain), info->fence);
    objects_unlock();
    VkResult result = forward_acquire(call, &with_hud, index);
    if (result != VK_SUCCESS && result != VK_SUBOPTIMAL_KHR)
        return result;

    objects_lock();
    swapchain_hud_hide(hud_of(device, info->swapchain), *index, info->semaphore, with_hud.fence);
    LayerSemaphore *semaphore = sync_note_signal(device, info->semaphore, 0);
    if (semaphore)
        semaphore->from_acquire = true;
    if (frame_is_open())
        frame_record(device, frame_tag(NULL, PHASE_FRAME), CMD_acquire_image,
                     &(acquire_image_args){image_of(device, info->swapchain, *index), info->semaphore, info->fence});
    objects_unlock();
    return result;
}

void swapchain_acquire(const LayerCall *call)
{
    if (call->command == CMD_vkAcquireNextImage2KHR) {
        vkAcquireNextImage2KHR_args *args = call->args;
        args->result = acquire(call, args->pAcquireInfo, args->pImageIndex);
        return;
    }
    vkAcquireNextImageKHR_args *args = call->args;
    VkAcquireNextImageInfoKHR info = {
        .swapchain = args->swapchain, .timeout = args->timeout, .semaphore = args->semaphore, .fence = args->fence};
    args->result = acquire(call, &info, args->pImageIndex);
}

/* The last picture that a replay presents is the one that counts, so the shown image comes last. */
static void record_presents(LayerDevice *device, const VkPresentInfoKHR *info, uint32_t shown)
{
    contents_next_submission();
    for (uint32_t i = 1; i <= info->swapchainCount; i++) {
        uint32_t which = (shown + i) % info->swapchainCount;
        present_args args = {image_of(device, info->pSwapchains[which], info->pImageIndices[which]),
                             i == 1 ? info->waitSemaphoreCount : 0, info->pWaitSemaphores};
        contents_reach(objects_find(device, CLASS_VkImage, HANDLE(args.image)), USE_READ);
        frame_record(device, frame_tag(NULL, PHASE_FRAME), CMD_present, &args);
    }
}

static void capture(LayerDevice *device, const VkPresentInfoKHR *info, uint32_t shown, bool closes)
{
    if (transfer_wait_idle(device))
        transfer_await(device, info->waitSemaphoreCount, info->pWaitSemaphores, true);
    for (uint32_t i = 0; !closes && i < info->swapchainCount; i++)
        contents_record_before_loss(objects_find(
            device, CLASS_VkImage, HANDLE(image_of(device, info->pSwapchains[i], info->pImageIndices[i]))));
    record_presents(device, info, shown);
    VkImage handle = image_of(device, info->pSwapchains[shown], info->pImageIndices[shown]);
    if (closes) {
        reference = (__typeof__(reference)){frame_start, device, handle};
    } else if (reference.frame_start == frame_start) {
        /* Another thread's present is ending the frame, and must stay the last. */
        frame_record(reference.device, frame_tag(NULL, PHASE_FRAME), CMD_present,
                     &(present_args){.image = reference.image});
    }
    LayerImage *image = objects_find(device, CLASS_VkImage, HANDLE(handle));
    const char *failure = closes && image ? readback_picture(image) : NULL;
    if (failure)
        spool_warn(&vulkan_api, WARNING_NO_REFERENCE, "the program's own picture could not be read: %s", failure);
}

/* Returns without objects_lock(). Each window's key listener is told that its window draws. */
static void present_with_hud(const LayerCall *call)
{
    vkQueuePresentKHR_args *args = call->args, changed = *args;
    VkPresentInfoKHR info = *args->pPresentInfo;
    for (uint32_t i = 0; i < info.swapchainCount; i++) {
        const LayerSwapchain *swapchain = objects_find(call->device, CLASS_VkSwapchainKHR, HANDLE(info.pSwapchains[i]));
        if (swapchain) {
            swapchain_hud_show(swapchain->hud, args->queue, info.pImageIndices[i], &info);
            wayland_key_offer(swapchain->key);
        }
    }
    changed.pPresentInfo = &info;
    queues_forward_unlocked(call, args->queue, &changed);
    args->result = changed.result;
}

void swapchain_present(const LayerCall *call)
{
    LayerDevice *device = call->device;
    const vkQueuePresentKHR_args *args = call->args;
    const VkPresentInfoKHR *info = args->pPresentInfo;
    objects_lock();
    uint32_t shown = 0;
    uint64_t window = 0;
    bool closes = false;
    for (uint32_t i = 0; i < info->swapchainCount; i++) {
        const LayerSwapchain *swapchain = objects_find(device, CLASS_VkSwapchainKHR, HANDLE(info->pSwapchains[i]));
        bool this_closes = session_closes_capture(&vulkan_backend, BOUNDARY_PRESENT, swapchain ? swapchain->window : 0);
        if (swapchain && !closes && (this_closes || i == 0)) {
            shown = i;
            window = swapchain->window;
            closes = this_closes;
        }
    }
    if (frame_is_open() && info->swapchainCount > 0)
        capture(device, info, shown, closes);
    for (uint32_t i = 0; i < info->waitSemaphoreCount; i++)
        sync_note_wait(device, info->pWaitSemaphores[i], 0);
    const VkSwapchainPresentFenceInfoEXT *fences =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_FENCE_INFO_EXT);
    for (uint32_t i = 0; fences && i < fences->swapchainCount; i++)
        sync_note_present_fence(device, fences->pFences[i]);
    present_with_hud(call);
    session_boundary_passed(&vulkan_backend, BOUNDARY_PRESENT, window);
    wayland_key_offer(NULL);
}
