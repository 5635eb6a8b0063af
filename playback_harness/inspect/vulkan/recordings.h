/* What is known of each command buffer while it is being recorded. */
#pragma once

#include "inspect/targets.h"
#include "vulkan/records.h"

enum { MOST_ATTACHMENTS = 32, MOST_SETS = 32 };

/* How the frame has mapped a rendering's attachments to its shaders' outputs and inputs (local_reads.h). */
typedef struct {
    PFN_vkVoidFunction set_locations, set_inputs; /* the driver's commands; null until the frame has called them */
    uint32_t locations[MOST_ATTACHMENTS];
    uint32_t inputs[MOST_ATTACHMENTS], depth_input, stencil_input;
    bool has_depth_input, has_stencil_input;
} HarnessLocalReads;

/* The render pass that a command buffer is in, as much as it takes to end it and begin it again. */
typedef struct {
    enum { OUTSIDE_PASS, IN_RENDER_PASS, IN_RENDERING, IN_RENDERING_KHR } kind;
    VkRenderPassBeginInfo begin;
    uint32_t subpass;
    VkSubpassContents contents;
    bool imageless;
    VkImageView views[MOST_ATTACHMENTS];
    VkRenderingInfo rendering;
    VkRenderingAttachmentInfo attachments[MOST_ATTACHMENTS + 2];
    /* From the rendering's chain; zeroed if it has none. */
    VkMultisampledRenderToSingleSampledInfoEXT samples;
    VkRenderingFragmentShadingRateAttachmentInfoKHR rates;
    HarnessLocalReads local_reads;
} HarnessOpenPass;

typedef struct {
    HarnessRecord record;
    HarnessOpenPass pass;
    int holds;   /* queries and the like that began within the pass, and may not outlast it */
    int queries; /* those of the frame's own that are active */
    /* A storage image of each set that is bound for compute, and for ray tracing. */
    VkImageView storage[MOST_SETS], ray_storage[MOST_SETS];
    /* What was asked for where the pass could not be ended. */
    HarnessLook owed;
    bool owes_dump;
} HarnessRecording;

/* Intercepts the commands that it follows. Call once, before the instance is made. */
void recordings_track(void);
HarnessRecording *recordings_find(VkCommandBuffer commands);
/* That of the event under way. */
HarnessRecording *recordings_current(void);
void recordings_set_current(VkCommandBuffer commands);
