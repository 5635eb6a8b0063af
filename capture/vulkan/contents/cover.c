#include "capture/vulkan/contents/cover.h"

#include <stdlib.h>
#include <string.h>

static const char NO_COVER[] = "no buffer can be laid over its memory";

typedef struct Cover {
    VkBuffer buffer;
    VkDeviceSize start; /* of the image in the buffer */
} Cover;

static void finish_cover(const Cover *cover, LayerDevice *device)
{
    if (!transfer_is_hung(device))
        NEXT(device, vkDestroyBuffer)(device->handle, cover->buffer, NULL);
}

/* Makes the buffer, with no memory yet, and returns what it needs. That has no types if it cannot be made. */
static VkMemoryRequirements create_buffer(Cover *cover, const LayerResource *image)
{
    LayerDevice *device = image->object.device;
    VkExternalMemoryBufferCreateInfo external = {VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO, NULL,
                                                 image->memory->handle_types};
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .pNext = external.handleTypes ? &external : NULL,
                               .size = cover->start + image->size,
                               .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    VkMemoryRequirements needs = {.alignment = 1};
    if (NEXT(device, vkCreateBuffer)(device->handle, &info, NULL, &cover->buffer) == VK_SUCCESS)
        NEXT(device, vkGetBufferMemoryRequirements)(device->handle, cover->buffer, &needs);
    else
        cover->buffer = VK_NULL_HANDLE;
    return needs;
}

/* Finish it after a failure too. */
static bool init_cover(Cover *cover, const LayerResource *image)
{
    LayerDevice *device = image->object.device;
    const LayerMemory *memory = image->memory;
    *cover = (Cover){0};
    if (memory->dedicated || !image->size)
        return false;
    VkMemoryRequirements needs = create_buffer(cover, image);
    cover->start = image->offset % needs.alignment;
    if (cover->start) {
        finish_cover(cover, device);
        needs = create_buffer(cover, image);
    }
    VkDeviceSize offset = image->offset - cover->start;
    return needs.memoryTypeBits >> memory->type & 1 && offset + needs.size <= memory->size &&
           NEXT(device, vkBindBufferMemory)(device->handle, cover->buffer, (VkDeviceMemory)memory->object.handle,
                                            offset) == VK_SUCCESS;
}

bool cover_is_possible(const LayerResource *image)
{
    Cover cover;
    bool is_possible = init_cover(&cover, image);
    finish_cover(&cover, image->object.device);
    return is_possible;
}

/* With `source`, writes those bytes to the range; else reads it. */
static const char *copy(const LayerResource *image, Range range, const uint8_t *source, size_t start, size_t total,
                        Staging *staging)
{
    LayerDevice *device = image->object.device;
    Cover cover;
    const char *failure = init_cover(&cover, image) ? transfer_begin_on(device->submitter, total, staging) : NO_COVER;
    if (!failure) {
        VkDeviceSize at = cover.start + range.begin, size = range.end - range.begin;
        if (source)
            memcpy(staging->bytes + start, source, size);
        NEXT(device, vkCmdCopyBuffer)
        (staging->commands, source ? staging->buffer : cover.buffer, source ? cover.buffer : staging->buffer, 1,
         &(VkBufferCopy){source ? start : at, source ? at : start, size});
        failure = transfer_end(device);
    }
    finish_cover(&cover, device);
    return failure;
}

const char *cover_read(const LayerResource *image, Range range, size_t start, size_t total, Staging *staging)
{
    return copy(image, range, NULL, start, total, staging);
}

const char *cover_save(const LayerResource *image, uint8_t **saved)
{
    Staging staging;
    const char *failure = cover_read(image, (Range){0, image->size}, 0, image->size, &staging);
    *saved = failure ? NULL : malloc(image->size);
    if (!*saved)
        return failure ? failure : "memory ran out";
    memcpy(*saved, staging.bytes, image->size);
    return NULL;
}

bool cover_restore(const LayerResource *image, uint8_t *saved)
{
    Staging staging;
    Range changed = {0, image->size};
    if (!cover_read(image, changed, 0, image->size, &staging)) {
        if (memcmp(saved, staging.bytes, image->size) == 0)
            changed.end = 0;
        while (changed.end && saved[changed.begin] == staging.bytes[changed.begin])
            changed.begin++;
        while (changed.end && saved[changed.end - 1] == staging.bytes[changed.end - 1])
            changed.end--;
    }
    if (changed.end)
        copy(image, changed, saved + changed.begin, 0, image->size, &staging);
    free(saved);
    return changed.end != 0;
}
