#include "capture/vulkan/contents/transfer.h"

#include "capture/vulkan/objects/sync.h"

#include <stdlib.h>
#include <time.h>

enum { TIMEOUT_SECONDS = 60, SMALLEST_STAGING = 1 << 20 };

static const char NO_MEMORY[] = "the device has too little free memory";
static const char LOST[] = "the device was lost";

typedef struct FamilyCommands {
    VkCommandPool pool;
    VkCommandBuffer commands;
} FamilyCommands;

typedef struct LayerTransfer {
    VkFence fence;
    FamilyCommands families[MOST_FAMILIES];
    LayerQueue *queue; /* that the commands being recorded are for */
    Staging staging;
    VkDeviceMemory memory;
    size_t capacity;
    bool hung; /* work of ours may still be pending, so nothing may be used again or freed */
} LayerTransfer;

static LayerTransfer *transfer_of(LayerDevice *device)
{
    if (device->transfer || !device->queue)
        return device->transfer && !device->transfer->hung ? device->transfer : NULL;
    LayerTransfer *transfer = calloc(1, sizeof *transfer);
    VkFenceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    if (transfer && NEXT(device, vkCreateFence)(device->handle, &info, NULL, &transfer->fence) == VK_SUCCESS)
        return device->transfer = transfer;
    free(transfer);
    return NULL;
}

static bool await_fence(LayerDevice *device, LayerTransfer *transfer)
{
    uint64_t timeout = TIMEOUT_SECONDS * UINT64_C(1000000000);
    VkResult result = NEXT(device, vkWaitForFences)(device->handle, 1, &transfer->fence, VK_TRUE, timeout);
    /* On a lost device, all work counts as finished. */
    transfer->hung = dispatch_note_result(device, result) != VK_SUCCESS && !device->loss;
    return result == VK_SUCCESS && NEXT(device, vkResetFences)(device->handle, 1, &transfer->fence) == VK_SUCCESS;
}

static bool submit_and_wait(LayerQueue *queue, VkSubmitInfo info)
{
    LayerDevice *device = queue->object.device;
    LayerTransfer *transfer = transfer_of(device);
    struct timespec deadline = {time(NULL) + TIMEOUT_SECONDS, 0};
    if (!transfer || device->loss || pthread_mutex_timedlock(&queue->lock, &deadline) != 0)
        return false;
    info.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO;
    VkResult result = NEXT(device, vkQueueSubmit)((VkQueue)queue->object.handle, 1, &info, transfer->fence);
    pthread_mutex_unlock(&queue->lock);
    if (dispatch_note_result(device, result) != VK_SUCCESS)
        return false;
    return await_fence(device, transfer);
}

static bool note_idle(LayerDevice *device)
{
    device->busy = false;
    device->finished = device->submissions;
    return true;
}

VkFence transfer_lend_fence(LayerDevice *device)
{
    const LayerTransfer *transfer = device->loss ? NULL : transfer_of(device);
    return transfer ? transfer->fence : VK_NULL_HANDLE;
}

bool transfer_wait_for_queue(LayerQueue *queue, bool has_fence)
{
    LayerDevice *device = queue->object.device;
    return (has_fence ? await_fence(device, device->transfer) : submit_and_wait(queue, (VkSubmitInfo){0})) &&
           note_idle(device);
}

bool transfer_wait_idle(LayerDevice *device)
{
    if (!device->busy)
        return true;
    if (sync_is_stalled(device))
        return false;
    size_t cursor = 0;
    for (LayerQueue *queue; (queue = objects_next(device, CLASS_VkQueue, &cursor));) {
        if (queue->used && !submit_and_wait(queue, (VkSubmitInfo){0}))
            return false;
    }
    return note_idle(device);
}

const char *transfer_why_busy(const LayerDevice *device)
{
    return device->loss ? LOST : "the device was waiting for the program";
}

bool transfer_await(LayerDevice *device, uint32_t count, const VkSemaphore *semaphores, bool restore)
{
    bool done = device->queue != NULL;
    for (uint32_t i = 0; done && i < count; i++) {
        VkSubmitInfo info = {
            .waitSemaphoreCount = 1,
            .pWaitSemaphores = &semaphores[i],
            .pWaitDstStageMask = &(VkPipelineStageFlags){VK_PIPELINE_STAGE_ALL_COMMANDS_BIT},
        };
        done = submit_and_wait(device->queue, info) &&
               (!restore || submit_and_wait(device->queue, (VkSubmitInfo){.signalSemaphoreCount = 1,
                                                                          .pSignalSemaphores = &semaphores[i]}));
    }
    return done;
}

bool transfer_is_hung(const LayerDevice *device)
{
    return device->transfer && device->transfer->hung;
}

static void free_staging(LayerDevice *device, LayerTransfer *transfer)
{
    NEXT(device, vkDestroyBuffer)(device->handle, transfer->staging.buffer, NULL);
    NEXT(device, vkFreeMemory)(device->handle, transfer->memory, NULL);
    transfer->staging.buffer = VK_NULL_HANDLE;
    transfer->memory = VK_NULL_HANDLE;
    transfer->capacity = 0;
}

void transfer_finish(LayerDevice *device)
{
    LayerTransfer *transfer = device->transfer;
    if (transfer && !transfer->hung) {
        free_staging(device, transfer);
        for (size_t i = 0; i < MOST_FAMILIES; i++)
            if (transfer->families[i].pool)
                NEXT(device, vkDestroyCommandPool)(device->handle, transfer->families[i].pool, NULL);
        NEXT(device, vkDestroyFence)(device->handle, transfer->fence, NULL);
    }
    free(transfer);
    device->transfer = NULL;
}

bool transfer_allocate(LayerDevice *device, VkMemoryRequirements needs, VkMemoryPropertyFlags properties,
                       VkDeviceMemory *memory)
{
    for (uint32_t type = 0; type < device->memory.memoryTypeCount; type++) {
        VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size, type};
        if (needs.memoryTypeBits >> type & 1 &&
            (device->memory.memoryTypes[type].propertyFlags & properties) == properties &&
            NEXT(device, vkAllocateMemory)(device->handle, &info, NULL, memory) == VK_SUCCESS)
            return true;
    }
    *memory = VK_NULL_HANDLE;
    return false;
}

static bool grow_staging(LayerDevice *device, LayerTransfer *transfer, size_t size)
{
    const VkMemoryPropertyFlags visible = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    Staging *staging = &transfer->staging;
    free_staging(device, transfer);
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = size < SMALLEST_STAGING ? SMALLEST_STAGING : size,
        .usage =
            VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
    };
    if (NEXT(device, vkCreateBuffer)(device->handle, &info, NULL, &staging->buffer) != VK_SUCCESS) {
        staging->buffer = VK_NULL_HANDLE;
        return false;
    }
    VkMemoryRequirements needs;
    NEXT(device, vkGetBufferMemoryRequirements)(device->handle, staging->buffer, &needs);
    if (!(transfer_allocate(device, needs, visible | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, &transfer->memory) ||
          transfer_allocate(device, needs, visible, &transfer->memory)) ||
        NEXT(device, vkBindBufferMemory)(device->handle, staging->buffer, transfer->memory, 0) != VK_SUCCESS ||
        NEXT(device, vkMapMemory)(device->handle, transfer->memory, 0, VK_WHOLE_SIZE, 0, (void **)&staging->bytes) !=
            VK_SUCCESS)
        return false;
    transfer->capacity = info.size;
    return true;
}

static bool make_commands(LayerDevice *device, FamilyCommands *own, uint32_t family)
{
    VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL,
                                    VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, family};
    if (!own->pool && NEXT(device, vkCreateCommandPool)(device->handle, &pool, NULL, &own->pool) != VK_SUCCESS) {
        own->pool = VK_NULL_HANDLE;
        return false;
    }
    VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL, own->pool,
                                        VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    return NEXT(device, vkAllocateCommandBuffers)(device->handle, &info, &own->commands) == VK_SUCCESS &&
           device->set_loader_data(device->handle, own->commands) == VK_SUCCESS;
}

static void full_barrier(LayerDevice *device)
{
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT,
                               VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT};
    NEXT(device, vkCmdPipelineBarrier)
    (device->transfer->staging.commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
     VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, NULL, 0, NULL);
}

const char *transfer_begin_on(LayerQueue *queue, size_t size, Staging *staging)
{
    if (!queue)
        return "it belongs to a family of which the program has no queue";
    LayerDevice *device = queue->object.device;
    LayerTransfer *transfer = transfer_of(device);
    if (device->busy)
        return transfer_why_busy(device);
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    FamilyCommands *own = transfer ? &transfer->families[queue->family] : NULL;
    if (!own || (size > transfer->capacity && !grow_staging(device, transfer, size)) ||
        (!own->commands && !make_commands(device, own, queue->family)) ||
        NEXT(device, vkBeginCommandBuffer)(own->commands, &info) != VK_SUCCESS)
        return NO_MEMORY;
    transfer->queue = queue;
    transfer->staging.commands = own->commands;
    full_barrier(device);
    *staging = transfer->staging;
    return NULL;
}

const char *transfer_end(LayerDevice *device)
{
    const VkCommandBuffer *commands = &device->transfer->staging.commands;
    full_barrier(device);
    if (NEXT(device, vkEndCommandBuffer)(*commands) != VK_SUCCESS)
        return NO_MEMORY;
    bool done =
        submit_and_wait(device->transfer->queue, (VkSubmitInfo){.commandBufferCount = 1, .pCommandBuffers = commands});
    return done ? NULL : device->loss ? LOST : "the device did not answer";
}

VkImageMemoryBarrier transfer_image_barrier(VkImage image, VkImageSubresourceRange range, VkImageLayout from,
                                            VkImageLayout to)
{
    return (VkImageMemoryBarrier){
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .oldLayout = from,
        .newLayout = to,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image,
        .subresourceRange = range,
    };
}

void transfer_barrier(LayerDevice *device, VkImage image, VkImageSubresourceRange range, VkImageLayout from,
                      VkImageLayout to)
{
    VkImageMemoryBarrier barrier = transfer_image_barrier(image, range, from, to);
    NEXT(device, vkCmdPipelineBarrier)
    (device->transfer->staging.commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
     NULL, 0, NULL, 1, &barrier);
}

/* With a count of 0, a barrier needs none. */
static VkSampleLocationsInfoEXT locations_of(const LayerImage *image, VkImageSubresourceRange range)
{
    if (!image->locations)
        return (VkSampleLocationsInfoEXT){0};
    const SampleLocations *it = image_sample_locations(image, range.baseMipLevel, range.baseArrayLayer);
    return (VkSampleLocationsInfoEXT){
        VK_STRUCTURE_TYPE_SAMPLE_LOCATIONS_INFO_EXT, NULL, it->per_pixel, it->grid, it->count, it->places};
}

void transfer_resource_barrier(const LayerResource *resource, const Barrier *barrier)
{
    LayerDevice *device = resource->object.device;
    VkImageMemoryBarrier image =
        transfer_image_barrier((VkImage)resource->object.handle, barrier->range, barrier->from, barrier->to);
    image.srcQueueFamilyIndex = barrier->from_family;
    image.dstQueueFamilyIndex = barrier->to_family;
    VkBufferMemoryBarrier buffer = {VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
                                    NULL,
                                    image.srcAccessMask,
                                    image.dstAccessMask,
                                    barrier->from_family,
                                    barrier->to_family,
                                    (VkBuffer)resource->object.handle,
                                    barrier->offset,
                                    barrier->size};
    bool is_image = resource->object.class_index == CLASS_VkImage;
    VkSampleLocationsInfoEXT locations =
        is_image ? locations_of((const LayerImage *)resource, barrier->range) : (VkSampleLocationsInfoEXT){0};
    image.pNext = locations.sampleLocationsCount ? &locations : NULL;
    NEXT(device, vkCmdPipelineBarrier)
    (device->transfer->staging.commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
     NULL, !is_image, &buffer, is_image, &image);
}

VkImageLayout transfer_source_layout(const Subresource *subresource)
{
    VkImageLayout layout = subresource->layout;
    bool will_do = layout == VK_IMAGE_LAYOUT_GENERAL || layout == VK_IMAGE_LAYOUT_SHARED_PRESENT_KHR;
    return will_do ? layout : VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
}

void transfer_make_readable(LayerImage *image, bool back)
{
    transfer_make_range_readable(image, image_whole_range(image), back);
}

void transfer_make_range_readable(LayerImage *image, VkImageSubresourceRange part, bool back)
{
    EACH_SUBRESOURCE (it, image, part) {
        VkImageLayout layout = it.state->layout, source = transfer_source_layout(it.state);
        VkImageSubresourceRange range = image_barrier_range(image, &it);
        if (range.aspectMask && image_is_readable(it.state) && layout != source)
            transfer_resource_barrier(&image->resource,
                                      &(Barrier){range, 0, 0, back ? source : layout, back ? layout : source,
                                                 VK_QUEUE_FAMILY_IGNORED, VK_QUEUE_FAMILY_IGNORED});
    }
}

bool transfer_scratch_init(ScratchImage *scratch, const LayerImage *model, VkFormat format, VkImageUsageFlags usage)
{
    LayerDevice *device = model->resource.object.device;
    VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = format,
        .extent = model->info.extent,
        .mipLevels = 1,
        .arrayLayers = model->info.arrayLayers,
        .samples = model->info.samples,
        .usage = usage | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
    };
    *scratch = (ScratchImage){0};
    if (NEXT(device, vkCreateImage)(device->handle, &info, NULL, &scratch->image) != VK_SUCCESS) {
        scratch->image = VK_NULL_HANDLE;
        return false;
    }
    VkMemoryRequirements needs;
    NEXT(device, vkGetImageMemoryRequirements)(device->handle, scratch->image, &needs);
    return transfer_allocate(device, needs, 0, &scratch->memory) &&
           NEXT(device, vkBindImageMemory)(device->handle, scratch->image, scratch->memory, 0) == VK_SUCCESS;
}

void transfer_scratch_finish(ScratchImage *scratch, LayerDevice *device)
{
    if (transfer_is_hung(device))
        return;
    NEXT(device, vkDestroyImage)(device->handle, scratch->image, NULL);
    NEXT(device, vkFreeMemory)(device->handle, scratch->memory, NULL);
}
