#include "capture/vulkan/shading/execution_sets.h"

#include "capture/vulkan/objects/frame.h"
#include "capture/vulkan/objects/lifetime.h"
#include "capture/vulkan/objects/sync.h"
#include "common/model/vulkan_measures.h"

#include <stdlib.h>

#ifdef VK_EXT_device_generated_commands

/* The commands and structures for shaders are laid out as those for pipelines. */
typedef vkUpdateIndirectExecutionSetPipelineEXT_args UpdateArgs;
typedef VkWriteIndirectExecutionSetPipelineEXT SlotWrite;

static Extent member_of(const Site *site, FieldId name)
{
    return (Extent){.kind = EXTENT_MEMBER, .count = (uint64_t)model_field(site->field->type, name)};
}

Extent measure_execution_set(const Site *site)
{
    const VkIndirectExecutionSetCreateInfoEXT *info = site->holder;
    bool has_pipelines = info->type == VK_INDIRECT_EXECUTION_SET_INFO_TYPE_PIPELINES_EXT;
    return member_of(site, has_pipelines ? FIELD_pPipelineInfo : FIELD_pShaderInfo);
}

Extent measure_token(const Site *site)
{
    switch (((const VkIndirectCommandsLayoutTokenEXT *)site->holder)->type) {
    case VK_INDIRECT_COMMANDS_TOKEN_TYPE_EXECUTION_SET_EXT:
        return member_of(site, FIELD_pExecutionSet);
    case VK_INDIRECT_COMMANDS_TOKEN_TYPE_PUSH_CONSTANT_EXT:
    case VK_INDIRECT_COMMANDS_TOKEN_TYPE_SEQUENCE_INDEX_EXT:
        return member_of(site, FIELD_pPushConstant);
    case VK_INDIRECT_COMMANDS_TOKEN_TYPE_INDEX_BUFFER_EXT:
        return member_of(site, FIELD_pIndexBuffer);
    case VK_INDIRECT_COMMANDS_TOKEN_TYPE_VERTEX_BUFFER_EXT:
        return member_of(site, FIELD_pVertexBuffer);
    default:
        return (Extent){.kind = EXTENT_IGNORED};
    }
}

static LayerObject *find_member(const LayerExecutionSet *set, uint64_t handle)
{
    return objects_find(set->object.device, set->has_shaders ? CLASS_VkShaderEXT : CLASS_VkPipeline, handle);
}

LayerObject *execution_sets_member(const LayerExecutionSet *set, uint32_t index)
{
    LayerObject *member = find_member(set, set->slots[index].handle);
    return member && member->id == set->slots[index].id ? member : NULL;
}

static void fill_slot(LayerExecutionSet *set, uint32_t index, uint64_t handle)
{
    const LayerObject *member = find_member(set, handle);
    if (index >= set->capacity)
        return;
    set->slots[index] = (ExecutionSlot){handle, member ? member->id : 0};
    set->count = index < set->count ? set->count : index + 1;
}

/* The initial slots are written too, since the reset may have to put them back. */
void execution_sets_record_first(LayerExecutionSet *set)
{
    if (!set || !frame_is_open() || set->recorded_in == frame_start || frame_has_made(&set->object))
        return;
    set->recorded_in = frame_start;
    const LayerObject *object = &set->object;
    Writer writes = {0};
    for (uint32_t i = 0; i < set->count; i++) {
        SlotWrite write = {set->has_shaders ? VK_STRUCTURE_TYPE_WRITE_INDIRECT_EXECUTION_SET_SHADER_EXT
                                            : VK_STRUCTURE_TYPE_WRITE_INDIRECT_EXECUTION_SET_PIPELINE_EXT,
                           NULL, i, (VkPipeline)(uintptr_t)set->slots[i].handle};
        if (execution_sets_member(set, i))
            frame_append(&writes, &write, sizeof write);
    }
    UpdateArgs args = {object->device->handle, (VkIndirectExecutionSetEXT)(uintptr_t)object->handle,
                       (uint32_t)(writes.size / sizeof(SlotWrite)), (const SlotWrite *)writes.bytes};
    if (writes.size)
        frame_record(object->device, frame_tag(object, PHASE_STATE),
                     set->has_shaders ? CMD_vkUpdateIndirectExecutionSetShaderEXT
                                      : CMD_vkUpdateIndirectExecutionSetPipelineEXT,
                     &args);
    record_writer_finish(&writes);
}

void execution_sets_create(const LayerCall *call)
{
    const VkIndirectExecutionSetCreateInfoEXT *info = ((vkCreateIndirectExecutionSetEXT_args *)call->args)->pCreateInfo;
    bool has_shaders = info->type != VK_INDIRECT_EXECUTION_SET_INFO_TYPE_PIPELINES_EXT;
    uint32_t capacity =
        has_shaders ? info->info.pShaderInfo->maxShaderCount : info->info.pPipelineInfo->maxPipelineCount;
    frame_record_attempt(call);
    dispatch_forward(call, call->args);
    objects_lock();
    LayerExecutionSet *set = lifetime_track(call, sizeof *set + capacity * sizeof *set->slots);
    if (set) {
        set->has_shaders = has_shaders;
        set->capacity = capacity;
        if (!has_shaders)
            fill_slot(set, 0, HANDLE(info->info.pPipelineInfo->initialPipeline));
        for (uint32_t i = 0; has_shaders && i < info->info.pShaderInfo->shaderCount; i++)
            fill_slot(set, i, HANDLE(info->info.pShaderInfo->pInitialShaders[i]));
    }
    objects_unlock();
}

void execution_sets_update(const LayerCall *call)
{
    const UpdateArgs *args = call->args;
    objects_lock();
    LayerExecutionSet *set =
        objects_find(call->device, CLASS_VkIndirectExecutionSetEXT, HANDLE(args->indirectExecutionSet));
    execution_sets_record_first(set);
    bool replaces = false;
    for (uint32_t i = 0; set && i < args->executionSetWriteCount; i++) {
        const SlotWrite *write = &args->pExecutionSetWrites[i];
        replaces |= write->index < set->count && set->slots[write->index].id;
        fill_slot(set, write->index, HANDLE(write->pipeline));
    }
    if (set && frame_is_open()) {
        if (replaces)
            sync_record_use(call->device, set->object.needed_by);
        frame_note_change(&set->object, PHASE_STATE);
        frame_record(call->device, frame_tag(NULL, PHASE_FRAME), call->command, args);
    }
    objects_unlock();
    dispatch_forward(call, call->args);
}

#else

/* The model lists these, though no structure of its headers has them. */
Extent measure_execution_set(const Site *site)
{
    return measure_nothing(site);
}

Extent measure_token(const Site *site)
{
    return measure_nothing(site);
}

#endif
