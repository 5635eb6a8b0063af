#include "capture/vulkan/commands/sample_locations.h"

#include "capture/vulkan/base/chain.h"
#include "capture/vulkan/commands/scan.h"
#include "capture/vulkan/objects/image.h"
#include "capture/vulkan/objects/lifetime.h"
#include "capture/vulkan/objects/passes.h"

enum { MOST_TARGETS = 16 };

typedef struct DepthTarget {
    const LayerView *view;
    uint32_t last_subpass;
} DepthTarget;

typedef struct LocationScan {
    LayerDevice *device;
    bool is_enabled;
    SampleLocations locations;
    bool is_noted; /* a draw would change nothing */
    /* The current pass: */
    DepthTarget targets[MOST_TARGETS];
    uint32_t target_count, subpass;
    bool has_own_locations; /* they stand, though a later draw has the standard ones */
} LocationScan;

/* What a pipeline and its libraries say. */
typedef struct PipelineLocations {
    const VkPipelineSampleLocationsStateCreateInfoEXT *state;
    bool has_dynamic_locations, has_dynamic_switch;
} PipelineLocations;

#define ARGS(command) ((const command##_args *)args)

/* It accepts null. */
static SampleLocations copy_of(const VkSampleLocationsInfoEXT *info)
{
    SampleLocations copy = {0};
    if (!info || !info->pSampleLocations || info->sampleLocationsCount > COUNT_OF(copy.places))
        return copy;
    copy = (SampleLocations){info->sampleLocationsPerPixel, info->sampleLocationGridSize,
                             .count = info->sampleLocationsCount};
    memcpy(copy.places, info->pSampleLocations, copy.count * sizeof *copy.places);
    return copy;
}

static void note(LayerImage *image, VkImageSubresourceRange range, const SampleLocations *locations)
{
    if (!image || !image->locations || !(range.aspectMask & VK_IMAGE_ASPECT_DEPTH_BIT))
        return;
    range.aspectMask = VK_IMAGE_ASPECT_DEPTH_BIT;
    EACH_TWIN (twin, &image->resource)
        EACH_SUBRESOURCE (it, (LayerImage *)twin, range)
            *image_sample_locations(it.image, it.level, it.layer) = *locations;
}

/* The view of an attachment has all of its image's aspects, whichever it names. */
static void note_target(const DepthTarget *target, const SampleLocations *locations)
{
    VkImageSubresourceRange range = target->view->range;
    range.aspectMask = VK_IMAGE_ASPECT_DEPTH_BIT;
    note((LayerImage *)target->view->resource, range, locations);
}

static void note_barrier(const LocationScan *scan, VkImage image, VkImageSubresourceRange range, const void *chain)
{
    SampleLocations locations = copy_of(chain_find(chain, VK_STRUCTURE_TYPE_SAMPLE_LOCATIONS_INFO_EXT));
    note(objects_find(scan->device, CLASS_VkImage, HANDLE(image)), range, &locations);
}

/* The two forms of a barrier have the same members in different places. */
#define NOTE_BARRIERS(scan, holder)                                                                                    \
    for (uint32_t i = 0; i < (holder)->imageMemoryBarrierCount; i++) {                                                 \
        __auto_type it = &(holder)->pImageMemoryBarriers[i];                                                           \
        if (it->oldLayout != it->newLayout)                                                                            \
            note_barrier(scan, it->image, it->subresourceRange, it->pNext);                                            \
    }

static void read_pipeline(const LayerObject *pipeline, PipelineLocations *found)
{
    if (!pipeline || !pipeline->payload || pipeline->command != CMD_vkCreateGraphicsPipelines)
        return;
    const VkGraphicsPipelineCreateInfo *info =
        ((const vkCreateGraphicsPipelines_args *)pipeline->payload)->pCreateInfos;
    if (info->pMultisampleState && !found->state)
        found->state = chain_find(info->pMultisampleState->pNext,
                                  VK_STRUCTURE_TYPE_PIPELINE_SAMPLE_LOCATIONS_STATE_CREATE_INFO_EXT);
    for (uint32_t i = 0; info->pDynamicState && i < info->pDynamicState->dynamicStateCount; i++) {
        VkDynamicState state = info->pDynamicState->pDynamicStates[i];
        found->has_dynamic_locations |= state == VK_DYNAMIC_STATE_SAMPLE_LOCATIONS_EXT;
        found->has_dynamic_switch |= state == VK_DYNAMIC_STATE_SAMPLE_LOCATIONS_ENABLE_EXT;
    }
    const VkPipelineLibraryCreateInfoKHR *linked =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
    for (uint32_t i = 0; linked && i < linked->libraryCount; i++)
        read_pipeline(lifetime_part(pipeline, HANDLE(linked->pLibraries[i])), found);
}

static void bind_pipeline(LocationScan *scan, const vkCmdBindPipeline_args *args)
{
    if (args->pipelineBindPoint != VK_PIPELINE_BIND_POINT_GRAPHICS)
        return;
    PipelineLocations found = {0};
    read_pipeline(objects_find(scan->device, CLASS_VkPipeline, HANDLE(args->pipeline)), &found);
    if (!found.has_dynamic_switch)
        scan->is_enabled = found.state && found.state->sampleLocationsEnable;
    if (!found.has_dynamic_locations && found.state)
        scan->locations = copy_of(&found.state->sampleLocationsInfo);
}

static void add_target(LayerView *view, const LayerAttachment *attachment, void *user)
{
    LocationScan *scan = user;
    if (view && view->resource && ((LayerImage *)view->resource)->locations && scan->target_count < MOST_TARGETS)
        scan->targets[scan->target_count++] = (DepthTarget){view, attachment ? attachment->last_subpass : 0};
}

static void end_pass(LocationScan *scan)
{
    scan->target_count = scan->subpass = 0;
    scan->has_own_locations = false;
}

/* A pass may clear and draw nothing. */
static void begin_pass(LocationScan *scan, const VkRenderPassBeginInfo *info)
{
    end_pass(scan);
    passes_visit(scan->device, info, add_target, scan);
    const VkRenderPassSampleLocationsBeginInfoEXT *given =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_SAMPLE_LOCATIONS_BEGIN_INFO_EXT);
    for (uint32_t i = 0; given && i < given->postSubpassSampleLocationsCount; i++) {
        SampleLocations locations = copy_of(&given->pPostSubpassSampleLocations[i].sampleLocationsInfo);
        for (const DepthTarget *it = scan->targets; it < scan->targets + scan->target_count; it++)
            if (it->last_subpass == given->pPostSubpassSampleLocations[i].subpassIndex)
                note_target(it, &locations);
    }
}

static void begin_rendering(LocationScan *scan, const VkRenderingInfo *info)
{
    end_pass(scan);
    if (info->pDepthAttachment)
        add_target(objects_find(scan->device, CLASS_VkImageView, HANDLE(info->pDepthAttachment->imageView)), NULL,
                   scan);
}

static void draw(LocationScan *scan)
{
    static const SampleLocations STANDARD;
    for (const DepthTarget *it = scan->targets; !scan->is_noted && it < scan->targets + scan->target_count; it++)
        if (scan->subpass <= it->last_subpass && (scan->is_enabled || !scan->has_own_locations))
            note_target(it, scan->is_enabled ? &scan->locations : &STANDARD);
    scan->has_own_locations |= scan->is_enabled;
    scan->is_noted = true;
}

static bool is_draw(uint32_t command)
{
#ifdef VK_EXT_device_generated_commands
    if (command == CMD_vkCmdExecuteGeneratedCommandsEXT)
        return true;
#endif
    return COMMAND(command)->traits & TRAIT_draws;
}

static void follow(uint32_t command, const void *args, void *user)
{
    LocationScan *scan = user;
    switch (command) {
    case CMD_vkCmdPipelineBarrier:
        NOTE_BARRIERS(scan, ARGS(vkCmdPipelineBarrier))
        break;
    case CMD_vkCmdPipelineBarrier2:
        NOTE_BARRIERS(scan, ARGS(vkCmdPipelineBarrier2)->pDependencyInfo)
        break;
    case CMD_vkCmdWaitEvents:
        NOTE_BARRIERS(scan, ARGS(vkCmdWaitEvents))
        break;
    case CMD_vkCmdWaitEvents2:
        for (uint32_t event = 0; event < ARGS(vkCmdWaitEvents2)->eventCount; event++)
            NOTE_BARRIERS(scan, &ARGS(vkCmdWaitEvents2)->pDependencyInfos[event])
        break;
    case CMD_vkCmdBeginRenderPass:
    case CMD_vkCmdBeginRenderPass2:
        begin_pass(scan, ARGS(vkCmdBeginRenderPass)->pRenderPassBegin);
        break;
    case CMD_vkCmdNextSubpass:
    case CMD_vkCmdNextSubpass2:
        scan->subpass++;
        scan->has_own_locations = false;
        break;
    case CMD_vkCmdBeginRendering:
        begin_rendering(scan, ARGS(vkCmdBeginRendering)->pRenderingInfo);
        break;
    case CMD_vkCmdEndRenderPass:
    case CMD_vkCmdEndRenderPass2:
    case CMD_vkCmdEndRendering:
        end_pass(scan);
        break;
    case CMD_vkCmdBindPipeline:
        bind_pipeline(scan, args);
        break;
    case CMD_vkCmdSetSampleLocationsEXT:
        scan->locations = copy_of(ARGS(vkCmdSetSampleLocationsEXT)->pSampleLocationsInfo);
        break;
    case CMD_vkCmdSetSampleLocationsEnableEXT:
        scan->is_enabled = ARGS(vkCmdSetSampleLocationsEnableEXT)->sampleLocationsEnable;
        break;
    default:
        if (is_draw(command))
            draw(scan);
        return;
    }
    scan->is_noted = false;
}

void sample_locations_follow(const LayerRecording *recording)
{
    if (recording->device->has_images_with_locations)
        scan_commands(recording, NULL, follow, &(LocationScan){.device = recording->device});
}
