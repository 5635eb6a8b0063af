#include "inspect/vulkan/readback.h"

#include "inspect/vulkan/features.h"
#include "inspect/vulkan/watcher.h"

#include <stdlib.h>

/* The number of questions bounds what the driver keeps of their commands. */
enum { CHUNK_BYTES = 16 << 20, ROOM_BYTES = 256 << 20, MOST_QUESTIONS = 32768 };

typedef struct Question {
    struct Question *next;
    void (*answer)(void *question);
    max_align_t own[];
} Question;

static Question *questions, **questions_end = &questions;
static HarnessBuffer **chunks;
static size_t question_count, chunk_count, chunks_in_use, chunk_used, bytes_used;

bool readback_has_room(void)
{
    return bytes_used < ROOM_BYTES && question_count < MOST_QUESTIONS;
}

void *readback_ask(void (*answer)(void *question), size_t size)
{
    Question *question = *questions_end = harness_allocate(sizeof *question + size);
    question->answer = answer;
    questions_end = &question->next;
    question_count++;
    return question->own;
}

static void destroy_chunks_from(size_t first)
{
    while (chunk_count > first) {
        const HarnessBuffer *chunk = chunks[--chunk_count];
        vkDestroyBuffer(chunk->record.device->handle, (VkBuffer)chunk->record.handle, NULL);
    }
}

/* Those of the frame before are used again, since the system takes longer to give memory than a copy to fill it. */
static const HarnessBuffer *next_chunk(HarnessDevice *device, size_t size)
{
    const HarnessBuffer *kept = chunks_in_use < chunk_count ? chunks[chunks_in_use] : NULL;
    if (!kept || kept->record.device != device || kept->size < size) {
        destroy_chunks_from(chunks_in_use);
        chunks = harness_resize(chunks, (chunk_count + 1) * sizeof(HarnessBuffer *));
        VkBufferUsageFlags usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT;
        if (features_of(device)->feedback)
            usage |= VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_BUFFER_BIT_EXT |
                     VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_COUNTER_BUFFER_BIT_EXT;
        chunks[chunk_count++] =
            resources_create_buffer_for(device, size > CHUNK_BYTES ? size : CHUNK_BYTES, usage,
                                        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
    }
    chunk_used = 0;
    return chunks[chunks_in_use++];
}

HarnessRoom readback_reserve(HarnessDevice *device, size_t size)
{
    const HarnessBuffer *last = chunks_in_use ? chunks[chunks_in_use - 1] : NULL;
    if (!last || last->record.device != device || chunk_used + size > last->size)
        last = next_chunk(device, size);
    HarnessRoom room = {(VkBuffer)last->record.handle, chunk_used, last->backing.mapped + chunk_used};
    chunk_used += (size + 15) & ~(size_t)15;
    bytes_used += size;
    return room;
}

void readback_deliver(void)
{
    for (size_t i = 0; i < chunks_in_use; i++) {
        /* For its barrier, since none can follow what is written within a pass. */
        devices_begin_commands(chunks[i]->record.device);
        devices_end_commands(chunks[i]->record.device);
        resources_read_back(chunks[i]);
    }
    for (Question *question; (question = questions); free(question)) {
        questions = question->next;
        question->answer(question->own);
    }
    questions_end = &questions;
    question_count = bytes_used = chunks_in_use = 0;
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

void readback_track(void)
{
    WATCH(vkCreateImage);
    WATCH(vkCreateBuffer);
}
