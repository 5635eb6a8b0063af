#include "capture/vulkan/contents/outcome.h"

#include "capture/vulkan/objects/frame.h"

static uint64_t results_in; /* the start of the last frame that had any */

void outcome_warn_unread(const LayerResource *resource, const char *why)
{
    spool_warn(&vulkan_api, WARNING_CONTENTS_NOT_READ, "%s%s%s is replayed without its contents: %s",
               resource->object.class_index == CLASS_VkImage ? "an image" : "a buffer",
               resource->object.label ? ", " : "", resource->object.label ? resource->object.label : "", why);
}

bool outcome_may_have_results(const LayerDevice *device)
{
    return !device->has_swapchain || session_wants_results();
}

static void record(const LayerResource *resource, note_output_args args)
{
    CallTag tag = frame_tag(&resource->object, PHASE_STATE);
    tag.phase = PHASE_FRAME;
    frame_record_ids(tag, CMD_note_output, &args);
    results_in = frame_start;
}

void outcome_record_range(const LayerResource *buffer, VkDeviceSize offset, const uint8_t *bytes, size_t size)
{
    record(buffer, (note_output_args){NULL, offset, size, bytes});
}

void outcome_record_part(const LayerResource *resource, const VkImageSubresourceLayers *part, const uint8_t *bytes,
                         size_t size)
{
    record(resource, (note_output_args){part, 0, size, bytes});
}

bool outcome_has_results(void)
{
    return results_in == frame_start;
}
