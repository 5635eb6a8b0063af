#include "capture/vulkan/reach/traces.h"

#include "capture/vulkan/contents/buffers.h"
#include "capture/vulkan/contents/contents.h"
#include "capture/vulkan/contents/shadow.h"
#include "capture/vulkan/objects/frame.h"
#include "capture/vulkan/reach/pointers.h"
#include "capture/vulkan/reach/tables.h"

#include <string.h>

/* The default stack has room for two callable shaders, one within the other. */
enum { LEAST_CALLABLE_DEPTH = 2, MOST_CALLABLE_DEPTH = 64 };

/* A region to be read once its submission has run. */
typedef struct LateRegion {
    TableRegion region;
    VkDeviceAddress record; /* the indirect one that gives the region, if that is not known yet either; else 0 */
    uint64_t gap;
    uint64_t writes; /* shadow_writes at the trace */
} LateRegion;

static Writer late_regions;

bool traces_is_unforeseen(const LayerResource *buffer, Range own)
{
    const Shadow *shadow = buffer->memory->shadow;
    Range range = shadow_range(buffer, own);
    if (buffer->object.device->stalled && buffer->memory->ever_mapped)
        return true;
    if (!shadow)
        return false;
    EACH_SPAN (pending, &shadow->pending, range) {
        if (!pending.value)
            continue;
        if (spans_any(&shadow->shader_wrote, pending.range))
            return true;
        EACH_SPAN (origin, &shadow->origin, pending.range)
            if (!origin.value)
                return true;
    }
    return false;
}

static LayerResource *locate_record(const LayerDevice *device, VkDeviceAddress address, Range *range)
{
    LayerResource *buffer = resource_at_address_for(device, address, VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT);
    if (!resource_is_usable(buffer))
        return NULL;
    *range = resource_clip(buffer->size, address - buffer->address, REGIONS_SIZE);
    return range->end - range->begin == REGIONS_SIZE ? buffer : NULL;
}

static VkStridedDeviceAddressRegionKHR region_in_record(const LayerDevice *device, VkDeviceAddress address,
                                                        TableKind kind)
{
    VkTraceRaysIndirectCommand2KHR record = {0};
    Range range;
    LayerResource *buffer = locate_record(device, address, &range);
    const uint8_t *bytes = buffer ? buffers_read(buffer, range) : NULL;
    if (bytes) {
        memcpy(&record, bytes + range.begin, REGIONS_SIZE);
        tables_hide_bytes(buffer, range);
    }
    const VkStridedDeviceAddressRegionKHR regions[TABLE_KINDS] = {
        {record.raygenShaderRecordAddress, record.raygenShaderRecordSize, record.raygenShaderRecordSize},
        {record.missShaderBindingTableAddress, record.missShaderBindingTableStride, record.missShaderBindingTableSize},
        {record.hitShaderBindingTableAddress, record.hitShaderBindingTableStride, record.hitShaderBindingTableSize},
        {record.callableShaderBindingTableAddress, record.callableShaderBindingTableStride,
         record.callableShaderBindingTableSize},
    };
    return regions[kind];
}

static void note(uint32_t command, const void *args)
{
    frame_record_ids(frame_tag(NULL, PHASE_STATE), command, args);
}

static void record_region(const TableRegion *region)
{
    uint64_t table = region->groups ? tables_record(region) : 0;
    bool repeats = !region->given.stride && region->kind != TABLE_RAYGEN;
    note(CMD_note_region, &(note_region_args){region->kind, (ShaderTable)(uintptr_t)table, repeats});
}

/* What the trace writes through a record's pointers must be saved first, and most likely the records lead where they
 * did before. A shader that writes the region again must be seen to, though it has the same inputs. */
static void put_off(const TableRegion *region, VkDeviceAddress record)
{
    if (region->groups->interface->pointers.traits & POINTERS_WRITTEN)
        tables_reach(region);
    pointers_forget_searches();
    LateRegion late = {*region, record, objects_tick(), shadow_writes};
    late.region.has_run = true;
    note(CMD_note_gap, &(note_gap_args){late.gap});
    frame_append(&late_regions, &late, sizeof late);
}

/* The program's stack size is for its own device. What carries over is how many callable shaders it has room for. */
static uint32_t callable_depth(const Traces *traces, const PipelineGroups *groups)
{
    if (!groups || !groups->has_dynamic_stack)
        return 0;
    uint64_t depth = groups->callable_stack ? traces->stack_size / groups->callable_stack : 0;
    depth = depth > LEAST_CALLABLE_DEPTH ? depth : LEAST_CALLABLE_DEPTH;
    return depth < MOST_CALLABLE_DEPTH ? (uint32_t)depth : MOST_CALLABLE_DEPTH;
}

/* The regions are given, or else lie in an indirect record. */
static void follow_trace(const Traces *traces, const VkStridedDeviceAddressRegionKHR *const *given,
                         VkDeviceAddress record, unsigned when)
{
    if (when) {
        pointers_expect();
        return;
    }
    const PipelineGroups *groups = groups_of(traces->pipeline);
    note(CMD_note_trace, &(note_trace_args){callable_depth(traces, groups)});
    Range range;
    const LayerResource *buffer = given ? NULL : locate_record(traces->device, record, &range);
    bool is_record_late = buffer && traces_is_unforeseen(buffer, range);
    for (TableKind kind = 0; kind < TABLE_KINDS; kind++) {
        TableRegion region = {.groups = groups, .kind = kind};
        if (!given)
            region.given = region_in_record(traces->device, record, kind);
        else if (given[kind])
            region.given = *given[kind];
        buffer = groups ? tables_locate(&region, &range) : NULL;
        if ((groups && is_record_late) || (buffer && traces_is_unforeseen(buffer, range)))
            put_off(&region, is_record_late ? record : 0);
        else
            record_region(&region);
    }
}

void traces_follow_generated(const Traces *traces, LayerObject *pipeline, VkDeviceAddress record)
{
    Traces selected = *traces;
    selected.pipeline = pipeline ? pipeline : traces->pipeline;
    follow_trace(&selected, NULL, record, 0);
}

static void reach_dimensions(const Traces *traces, VkDeviceAddress address, unsigned when)
{
    contents_reach_address(traces->device, address, sizeof(VkTraceRaysIndirectCommandKHR),
                           VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT, when | USE_READ, NULL);
}

#define REGIONS_OF(args)                                                                                               \
    ((const VkStridedDeviceAddressRegionKHR *const[]){(args)->pRaygenShaderBindingTable,                               \
                                                      (args)->pMissShaderBindingTable, (args)->pHitShaderBindingTable, \
                                                      (args)->pCallableShaderBindingTable})

bool traces_follow(Traces *traces, const RecordingEntry *entry, unsigned when)
{
    const void *args = entry + 1;
    switch (dispatch_canonical(entry->command)) {
    case CMD_vkCmdBindPipeline: {
        const vkCmdBindPipeline_args *bind = args;
        if (bind->pipelineBindPoint == VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR)
            traces->pipeline = objects_find(traces->device, CLASS_VkPipeline, HANDLE(bind->pipeline));
        return false;
    }
    case CMD_vkCmdSetRayTracingPipelineStackSizeKHR:
        traces->stack_size = ((const vkCmdSetRayTracingPipelineStackSizeKHR_args *)args)->pipelineStackSize;
        return false;
    case CMD_vkCmdTraceRaysKHR: {
        const vkCmdTraceRaysKHR_args *trace = args;
        follow_trace(traces, REGIONS_OF(trace), 0, when);
        return true;
    }
    case CMD_vkCmdTraceRaysIndirectKHR: {
        const vkCmdTraceRaysIndirectKHR_args *trace = args;
        reach_dimensions(traces, trace->indirectDeviceAddress, when);
        follow_trace(traces, REGIONS_OF(trace), 0, when);
        return true;
    }
    case CMD_vkCmdTraceRaysIndirect2KHR: {
        VkDeviceAddress record = ((const vkCmdTraceRaysIndirect2KHR_args *)args)->indirectDeviceAddress;
        reach_dimensions(traces, record + REGIONS_SIZE, when);
        follow_trace(traces, NULL, record, when);
        return true;
    }
    default:
        return false;
    }
}

static void record_late(LateRegion *late, const LayerDevice *device)
{
    Range range;
    const LayerResource *buffer = late->record ? locate_record(device, late->record, &range) : NULL;
    bool is_overwritten = buffer && shadow_last_write(buffer, range) > late->writes;
    note(CMD_note_filling, &(note_filling_args){late->gap});
    if (late->record)
        late->region.given = region_in_record(device, late->record, late->region.kind);
    buffer = tables_locate(&late->region, &range);
    is_overwritten |= buffer && shadow_last_write(buffer, range) > late->writes;
    record_region(&late->region);
    note(CMD_note_filling, &(note_filling_args){0});
    if (device->busy || is_overwritten)
        spool_warn(&vulkan_api, WARNING_INEXACT_CALL,
                   "a trace may have other shader records than it had: they were written within its submission, %s",
                   device->busy ? "which did not finish" : "and may have been again after it");
}

bool traces_record_late(const LayerDevice *device)
{
    LateRegion *all = (LateRegion *)late_regions.bytes;
    size_t count = late_regions.size / sizeof *all, left = 0;
    for (size_t i = 0; i < count; i++) {
        if (all[i].region.groups->pipeline->device == device)
            record_late(&all[i], device);
        else
            all[left++] = all[i];
    }
    late_regions.size = left * sizeof *all;
    return left < count;
}

void traces_end_frame(void)
{
    record_writer_finish(&late_regions);
    late_regions = (Writer){0};
    tables_end_frame();
    groups_end_frame();
}
