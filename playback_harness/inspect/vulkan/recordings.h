/* What is known of each command buffer while it is being recorded. */
#pragma once

#include "vulkan/records.h"

enum { MOST_ATTACHMENTS = 32, MOST_SETS = 32, MOST_SCISSORS = 16, MOST_FEEDBACKS = 4, MOST_QUERIES = 16 };
enum { DEPTH_ATTACHMENT = MOST_ATTACHMENTS, STENCIL_ATTACHMENT };
/* By the number of their bits in VkShaderStageFlags, as far as the mesh stage. */
enum { SHADER_STAGES = 8 };

typedef enum { POINT_GRAPHICS, POINT_COMPUTE, POINT_RAYS, BIND_POINTS } HarnessBindPoint;

/* How the frame has mapped a rendering's attachments to its shaders' outputs and inputs (local_reads.h). */
typedef struct {
    PFN_vkVoidFunction set_locations, set_inputs; /* the driver's commands; null until the frame has called them */
    uint32_t locations[MOST_ATTACHMENTS];
    uint32_t inputs[MOST_ATTACHMENTS], depth_input, stencil_input;
    bool has_depth_input, has_stencil_input;
} HarnessLocalReads;

/* The render pass that a command buffer is in, as much as it takes to end it and begin it again (passes.h). */
typedef struct {
    enum { OUTSIDE_PASS, IN_RENDER_PASS, IN_RENDERING, IN_RENDERING_KHR } kind;
    VkRenderPassBeginInfo begin;
    uint32_t subpass;
    VkSubpassContents contents;
    bool imageless;
    VkImageView views[MOST_ATTACHMENTS];
    /* Of a render pass too, these two have the area, the layers, the views and the current subpass's attachments. */
    VkRenderingInfo rendering;
    VkRenderingAttachmentInfo attachments[MOST_ATTACHMENTS + 2];
    bool unresolved; /* it was begun again without its resolves */
    /* From the rendering's chain; zeroed if it has none. */
    VkMultisampledRenderToSingleSampledInfoEXT samples;
    VkRenderingFragmentShadingRateAttachmentInfoKHR rates;
    HarnessLocalReads local_reads;
} HarnessOpenPass;

typedef struct {
    VkQueryPool pool;
    uint32_t query;
    VkQueryControlFlags flags;
    uint32_t stream;
    enum { QUERY_WAITING, QUERY_BEGUN, QUERY_ENDED } state; /* for the driver */
} HarnessQuery;

/* What the frame has begun and not yet ended, besides a pass (pauses.h). */
typedef struct {
    uint32_t query_count;
    uint32_t inner_count; /* those among them that began within the pass */
    HarnessQuery inner[MOST_QUERIES];
    VkConditionalRenderingBeginInfoEXT condition; /* zeroed for none */
    bool condition_in_pass, feeding_back, feedback_paused;
    /* The buffers that are bound for transform feedback, and where each has got to while it is paused. */
    VkBuffer buffers[MOST_FEEDBACKS], counters[MOST_FEEDBACKS];
    VkDeviceSize offsets[MOST_FEEDBACKS], sizes[MOST_FEEDBACKS], counter_offsets[MOST_FEEDBACKS];
} HarnessSpans;

/* The states that a repeated draw changes, or that say where its fragments fall (states.h). */
typedef enum {
    STATE_CULL_MODE,
    STATE_DEPTH_TEST,
    STATE_DEPTH_WRITE,
    STATE_DEPTH_BOUNDS,
    STATE_STENCIL_TEST,
    STATE_STENCIL_MASKS, /* the front's write mask, and the back's in the next byte */
    STATE_ALPHA_COVERAGE,
    STATE_COLOUR_MASKS, /* how many there are */
    STATE_SCISSORS,
    STATE_SCISSOR_COUNT,
    STATE_VIEWPORT,
    STATE_POLYGON_MODE,
    STATE_LINE_WIDTH, /* rounded down */
    STATES
} HarnessState;

typedef struct {
    uint32_t values[STATES];
    VkColorComponentFlags colour_masks[MOST_ATTACHMENTS];
    VkRect2D scissors[MOST_SCISSORS];
    VkViewport viewport; /* the first */
} HarnessDrawState;

/* The first word of the constants that were last pushed to the fragment stage. */
typedef struct {
    VkPipelineLayout layout;
    VkShaderStageFlags stages;
    uint32_t offset, value;
} HarnessPushedWord;

typedef struct {
    HarnessRecord record;
    HarnessOpenPass pass;
    HarnessSpans spans;
    HarnessDrawState state;
    /* Bits for states: that the bound pipeline gives, that a command has set, and that one has set since the bind. */
    uint32_t fixed_states, set_states, late_states;
    /* What is bound: at each point a pipeline, or else shader objects. */
    VkPipeline pipelines[BIND_POINTS];
    uint64_t shaders[SHADER_STAGES];
    HarnessPushedWord pushed; /* no layout for none */
    VkDescriptorSet sets[BIND_POINTS][MOST_SETS];
} HarnessRecording;

/* Intercepts the commands that it follows. Call once, before the instance is made. */
void recordings_track(void);
HarnessRecording *recordings_find(VkCommandBuffer commands);
/* That of the event under way. */
HarnessRecording *recordings_current(void);
void recordings_set_current(VkCommandBuffer commands);

static inline VkCommandBuffer recordings_commands(const HarnessRecording *recording)
{
    return (VkCommandBuffer)recording->record.handle;
}

static inline HarnessBindPoint recordings_point(VkPipelineBindPoint point)
{
    return point == VK_PIPELINE_BIND_POINT_GRAPHICS  ? POINT_GRAPHICS
           : point == VK_PIPELINE_BIND_POINT_COMPUTE ? POINT_COMPUTE
                                                     : POINT_RAYS;
}
