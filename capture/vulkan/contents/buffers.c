#include "capture/vulkan/contents/buffers.h"

#include "capture/vulkan/contents/mapped.h"
#include "capture/vulkan/contents/outcome.h"
#include "capture/vulkan/contents/readback.h"
#include "capture/vulkan/objects/frame.h"

#include <string.h>

bool buffers_is_host_coherent(const LayerResource *resource)
{
    return resource->memory && resource->memory->ever_mapped &&
           resource->memory->properties & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
}

static void record_buffer(LayerResource *buffer, const uint8_t *bytes, void *phase)
{
    size_t size = buffer->size;
    for (uint64_t word; size >= sizeof word && !*(uint64_t *)memcpy(&word, bytes + size - sizeof word, sizeof word);)
        size -= sizeof word;
    upload_buffer_args args = {ID(VkBuffer, buffer), size, size ? bytes : NULL};
    frame_record_ids(frame_tag(&buffer->object, *(Phase *)phase), CMD_upload_buffer, &args);
}

void buffers_save(LayerResource *buffer, Phase phase)
{
    const uint8_t *shadow = buffer->memory->ever_mapped ? mapped_take_shadow(buffer, true) : NULL;
    const char *failure = NULL;
    if (shadow && buffers_is_host_coherent(buffer))
        record_buffer(buffer, shadow, &phase);
    else
        failure = readback_buffer(buffer, record_buffer, &phase);
    if (failure)
        outcome_warn_unread(buffer, failure);
}

static void record_buffer_output(LayerResource *buffer, const uint8_t *bytes, void *unused)
{
    (void)unused;
    outcome_record(buffer, bytes, buffer->size);
}

const char *buffers_record_result(LayerResource *buffer)
{
    return readback_buffer(buffer, record_buffer_output, NULL);
}
