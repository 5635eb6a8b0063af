/* Follows the commands that trace rays, and notes for each trace which tables (tables.h) stand for its four regions.
 *
 * A region is read as the trace will find it, after the copies and updates that come before it. What a shader or a fill
 * of the same submission writes, or the host still may, cannot be foreseen. Such a region is read once the submission
 * has run, and what is recorded then fills a gap that was left before it (serializer/vulkan/gaps.h). */
#pragma once

#include "capture/vulkan/commands/recording.h"
#include "capture/vulkan/objects/resource.h"

/* The regions come first in a VkTraceRaysIndirectCommand2KHR. */
enum { REGIONS_SIZE = offsetof(VkTraceRaysIndirectCommand2KHR, width) };

/* Zeroed but for the device, it has nothing bound. It serves one submission. */
typedef struct Traces {
    LayerDevice *device;
    LayerObject *pipeline;
    uint32_t stack_size;
} Traces;

/* `when` is USE_AHEAD or 0. Returns whether the command is a trace, whose addresses it has then dealt with. */
bool traces_follow(Traces *traces, const RecordingEntry *entry, unsigned when);
/* A generated trace, whose VkTraceRaysIndirectCommand2KHR lies at this address. With null, the bound pipeline runs. */
void traces_follow_generated(const Traces *traces, LayerObject *pipeline, VkDeviceAddress record);
/* Whether a range is written by work of this submission whose results cannot be foreseen. */
bool traces_is_unforeseen(const LayerResource *buffer, Range range);
/* Records the tables that were put off, and returns whether there were any. Unless the device is idle, they are read as
 * they are, with a warning. */
bool traces_record_late(const LayerDevice *device);
void traces_end_frame(void);
