#include "serializer/vulkan/traces.h"

#include "common/model/vulkan/bind_points.h"
#include "serializer/vulkan/command.h"

static const FieldId REGIONS[] = {FIELD_pRaygenShaderBindingTable, FIELD_pMissShaderBindingTable,
                                  FIELD_pHitShaderBindingTable, FIELD_pCallableShaderBindingTable};

typedef struct TraceRewrite {
    Capture *capture;
    GPtrArray *notes;
    unsigned next; /* of those */
    Object *pipeline;
    uint64_t callable_depth; /* of the stack that has been set since it was bound, or 0 */
    bool needs_indirect;
} TraceRewrite;

/* Null if the program ended before the layer gave it. `index` is that of a region, and else 0. */
static const Call *take_note(TraceRewrite *rewrite, uint32_t command, size_t index)
{
    const Call *note = rewrite->next < rewrite->notes->len ? rewrite->notes->pdata[rewrite->next] : NULL;
    if (!note || command_of(note) != command || value_bits(call_arg(note, FIELD_index)) != index)
        return NULL;
    rewrite->next++;
    return note;
}

static void set_stack_size(TraceRewrite *rewrite, const Call *trace, uint64_t callable_depth)
{
    if (!callable_depth || callable_depth == rewrite->callable_depth)
        return;
    rewrite->callable_depth = callable_depth;
    Call *size = capture_new_call(rewrite->capture, CMD_stack_size_for, NULL);
    value_set_object(call_arg(size, FIELD_pipeline), rewrite->pipeline);
    value_set_bits(call_arg(size, FIELD_callable_depth), callable_depth);
    Call *set = capture_new_call(rewrite->capture, CMD_vkCmdSetRayTracingPipelineStackSizeKHR, trace);
    *call_arg(set, FIELD_commandBuffer) = *call_arg(trace, FIELD_commandBuffer);
    Value *argument = call_arg(set, FIELD_pipelineStackSize);
    *argument = (Value){.kind = VALUE_CALL, .type = argument->type, .call = size};
    g_ptr_array_add(rewrite->capture->calls, set);
}

static Call *without_regions_in_record(TraceRewrite *rewrite, const Call *given)
{
    Call *trace = capture_new_call(rewrite->capture, CMD_vkCmdTraceRaysIndirectKHR, given);
    *call_arg(trace, FIELD_commandBuffer) = *call_arg(given, FIELD_commandBuffer);
    value_set_bits(call_arg(trace, FIELD_indirectDeviceAddress),
                   value_bits(call_arg(given, FIELD_indirectDeviceAddress)) +
                       offsetof(VkTraceRaysIndirectCommand2KHR, width));
    rewrite->needs_indirect = true;
    return trace;
}

static Call *rewrite_trace(TraceRewrite *rewrite, Call *trace)
{
    const Call *note = trace->tag.flags & CALL_DRAFT ? NULL : take_note(rewrite, CMD_note_trace, 0);
    if (!note)
        return trace;
    set_stack_size(rewrite, trace, value_bits(call_arg(note, FIELD_callable_depth)));
    if (command_of(trace) == CMD_vkCmdTraceRaysIndirect2KHR)
        trace = without_regions_in_record(rewrite, trace);
    for (size_t i = 0; i < COUNT_OF(REGIONS); i++) {
        note = take_note(rewrite, CMD_note_region, i);
        Object *table = note ? value_object(call_arg(note, FIELD_table)) : NULL;
        bool repeats = table && value_bits(call_arg(note, FIELD_repeats));
        Call *region = capture_new_call(rewrite->capture, repeats ? CMD_repeated_record_of : CMD_region_of, NULL);
        value_set_object(call_arg(region, FIELD_table), table);
        *call_arg(trace, REGIONS[i]) =
            (Value){.kind = VALUE_CALL, .type = TYPE(VkStridedDeviceAddressRegionKHR), .call = region};
        if (!note) {
            trace->problem = "its own submission wrote its shader records, and the program ended before that had run";
            trace->disabled = true;
        }
    }
    return trace;
}

#ifdef VK_EXT_device_generated_commands
static void write_generated_regions(TraceRewrite *rewrite, const Call *execution)
{
    const Value *stages = value_member(call_arg(execution, FIELD_pGeneratedCommandsInfo), FIELD_shaderStages);
    bool traces = value_bits(stages) & bind_points_find(VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR)->stages;
    const Call *note =
        traces && !(execution->tag.flags & CALL_DRAFT) ? take_note(rewrite, CMD_note_generated_traces, 0) : NULL;
    for (uint64_t i = 0; note && i < value_bits(call_arg(note, FIELD_count)); i++) {
        Call *write = capture_new_call(rewrite->capture, CMD_write_trace_regions, execution);
        *call_arg(write, FIELD_commandBuffer) = *call_arg(execution, FIELD_commandBuffer);
        *call_arg(write, FIELD_buffer) = *call_arg(note, FIELD_buffer);
        value_set_bits(call_arg(write, FIELD_offset),
                       value_bits(call_arg(note, FIELD_offset)) + i * value_bits(call_arg(note, FIELD_stride)));
        g_ptr_array_add(rewrite->capture->calls, rewrite_trace(rewrite, write));
    }
}
#endif

/* Returns the call to keep in its place, if any. */
static Call *rewrite_call(TraceRewrite *rewrite, Call *call)
{
    switch (command_of(call)) {
#ifdef VK_EXT_device_generated_commands
    case CMD_vkCmdExecuteGeneratedCommandsEXT:
        write_generated_regions(rewrite, call);
        return call;
#endif
    case CMD_note_generated_traces:
    case CMD_note_trace:
    case CMD_note_region:
        g_ptr_array_add(rewrite->notes, call);
        return NULL;
    case CMD_vkCmdSetRayTracingPipelineStackSizeKHR:
        return call->tag.flags & CALL_DRAFT ? call : NULL;
    case CMD_vkCmdBindPipeline:
        if (value_bits(call_arg(call, FIELD_pipelineBindPoint)) == VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR) {
            rewrite->pipeline = value_object(call_arg(call, FIELD_pipeline));
            rewrite->callable_depth = 0;
        }
        return call;
    case CMD_vkCmdTraceRaysKHR:
    case CMD_vkCmdTraceRaysIndirectKHR:
    case CMD_vkCmdTraceRaysIndirect2KHR:
        return rewrite_trace(rewrite, call);
    default:
        return call;
    }
}

static void enable_indirect(const Call *creation)
{
    const Value *features =
        value_chained(call_arg(creation, FIELD_info), TYPE(VkPhysicalDeviceRayTracingPipelineFeaturesKHR));
    if (features)
        value_set_bits(value_member(features, FIELD_rayTracingPipelineTraceRaysIndirect), VK_TRUE);
}

void traces_name_tables(Capture *capture)
{
    g_autoptr(GPtrArray) calls = capture_restart_calls(capture), notes = g_ptr_array_new();
    TraceRewrite rewrite = {.capture = capture, .notes = notes};
    EACH (Call, call, calls) {
        Call *kept = rewrite_call(&rewrite, call);
        if (kept)
            g_ptr_array_add(capture->calls, kept);
    }
    EACH (Call, call, calls)
        if (rewrite.needs_indirect && command_of(call) == CMD_create_device)
            enable_indirect(call);
}
