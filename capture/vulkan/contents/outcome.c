#include "capture/vulkan/contents/outcome.h"

#include "capture/vulkan/objects/frame.h"

static uint64_t results_in; /* the start of the last frame that had any */

void outcome_warn_unread(const LayerResource *resource, const char *why)
{
    spool_warn(&vulkan_api, WARNING_CONTENTS_NOT_READ, "%s%s%s is replayed without its contents: %s",
               resource->object.class_index == CLASS_VkImage ? "an image" : "a buffer",
               resource->object.label ? ", " : "", resource->object.label ? resource->object.label : "", why);
}

void outcome_record(const LayerResource *resource, const uint8_t *bytes, size_t size)
{
    outcome_record_part(resource, NULL, bytes, size);
}

void outcome_record_part(const LayerResource *resource, const VkImageSubresourceLayers *part, const uint8_t *bytes,
                         size_t size)
{
    CallTag tag = frame_tag(&resource->object, PHASE_STATE);
    tag.phase = PHASE_FRAME;
    frame_record_ids(tag, CMD_note_output, &(note_output_args){part, size, bytes});
    results_in = frame_start;
}

bool outcome_has_results(void)
{
    return results_in == frame_start;
}
