#include "capture/vulkan/reach/bindings.h"

#include "capture/vulkan/base/hash.h"
#include "capture/vulkan/commands/pipeline_layouts.h"
#include "capture/vulkan/commands/transcript.h"
#include "capture/vulkan/contents/contents.h"
#include "capture/vulkan/descriptors/catalog.h"
#include "capture/vulkan/descriptors/slots.h"
#include "capture/vulkan/objects/frame.h"
#include "capture/vulkan/objects/updates.h"
#include "capture/vulkan/reach/pointers.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_UNIFORMS = 65536 };

/* One draw or dispatch. */
typedef struct Run {
    Bindings *bindings;
    const BoundPoint *point;
    const Interface *pipeline;
    unsigned when;
    bool has_pointers; /* pointers.h is to hear of it */
} Run;

static bool is_storage(VkDescriptorType type)
{
    return type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER || type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC ||
           type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
}

static void reach_descriptor(const Run *run, const ShaderVariable *variable, const LayerDescriptor *descriptor,
                             uint32_t dynamic_offset)
{
    DescriptorKind kind = descriptor_kind(descriptor->type);
    const DataType *type = variable->type;
    if (!descriptor->written_at || (kind != DESCRIPTOR_BUFFER && kind != DESCRIPTOR_TEXELS) ||
        (!run->pipeline->is_opaque && (kind == DESCRIPTOR_BUFFER) != (type != NULL)))
        return;
    VkDescriptorBufferInfo given;
    LayerResource *buffer = descriptor_buffer(run->bindings->device, descriptor, &given);
    if (!resource_is_usable(buffer))
        return;
    bool is_exact = type && !variable->indexed && type->size < given.range && type->size != SPIRV_UNBOUNDED;
    Range range = resource_clip(buffer->size, given.offset + dynamic_offset, is_exact ? type->size : given.range);
    bool is_open = !is_exact && given.range == VK_WHOLE_SIZE;
    bool writes = variable->written && is_storage(descriptor->type);
    unsigned use = run->when | USE_READ | (is_open ? USE_GUESSED : 0);
    if (kind == DESCRIPTOR_BUFFER && !is_storage(descriptor->type) && range.end - range.begin <= LARGEST_UNIFORMS)
        use |= USE_STREAMED;
    if (run->has_pointers && !range_is_empty(range)) {
        contents_reach_range(buffer, range, use | USE_GUESSED);
        pointers_read(run->bindings->device, run->pipeline,
                      &(ShaderInput){type, range, is_open, writes, .buffer = buffer});
    }
    contents_reach_range(buffer, range, use | (writes ? USE_WRITE : 0));
    if (run->has_pointers && writes && !range_is_empty(range))
        pointers_note_store(run->pipeline, buffer, range, type);
}

static void read_given_bytes(const Run *run, const DataType *type, const uint8_t *bytes, Range range,
                             const Spans *origins)
{
    range = range_overlap(range, (Range){range.begin, range.begin + type->size});
    EACH_SPAN (origin, origins, range)
        if (origin.value)
            pointers_read(run->bindings->device, run->pipeline, &(ShaderInput){type, range, .bytes = bytes, origin});
}

/* A long array is gone through once in a submission for each way of using it, however many pipelines do, unless the
 * pointers in it change. */
static bool is_repeated(const Run *run, const ShaderVariable *variable, const LayerSet *set,
                        const LayerBinding *binding)
{
    uint64_t key = HASH(set->object.id, binding->number, run->when, variable->type ? variable->type->hash : 0,
                        variable->written, variable->indexed, variable->descriptor_types, run->pipeline->is_opaque,
                        run->has_pointers ? run->pipeline->pointers.hash + run->pipeline->writes : 0,
                        run->has_pointers ? pointers_generation() : 0);
    if (map_get(&run->bindings->arrays, key))
        return true;
    map_put(&run->bindings->arrays, key, run->bindings);
    return false;
}

static void need_images(const Run *run, const BoundSet *bound, const LayerBinding *binding, uint32_t length)
{
    const LayerDevice *device = run->bindings->device;
    if (run->when || !device->has_images_under_buffers || (bindings_is_heap(length) && bound->set != bound->pushed))
        return;
    for (uint32_t i = 0; i < length; i++) {
        const LayerDescriptor *descriptor = &bound->set->descriptors[binding->first + i];
        bool is_image = descriptor->written_at && descriptor_kind(descriptor->type) == DESCRIPTOR_IMAGE;
        LayerResource *image = is_image ? descriptor_resource(device, descriptor) : NULL;
        if (image)
            contents_need_image((LayerImage *)image, USE_READ | (length > 1 ? USE_GUESSED : 0));
    }
}

static void reach_binding(const Run *run, const ShaderVariable *variable, const BoundSet *bound,
                          const LayerBinding *binding)
{
    LayerSet *set = bound->set;
    uint32_t length = sets_binding_length(set, binding);
    if (binding->type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK) {
        size_t offset = binding->first * sizeof(LayerDescriptor);
        if (run->has_pointers && variable->type)
            read_given_bytes(run, variable->type, (uint8_t *)set->descriptors, (Range){offset, offset + length},
                             sets_origins(set));
        return;
    }
    if (variable->is_image || run->pipeline->is_opaque)
        need_images(run, bound, binding, length);
    if (variable->is_image)
        return;
    length = variable->is_array || length == 0 ? length : 1;
    bool is_dynamic = descriptor_is_dynamic(binding->type);
    if (bindings_is_heap(length) && !is_dynamic && set != bound->pushed && is_repeated(run, variable, set, binding))
        return;
    for (uint32_t i = 0; (i = sets_next_distinct(set, binding, i)) < length; i++)
        if (!bound->is_candidates || variable->descriptor_types & catalog_bit(set->descriptors[i].type))
            reach_descriptor(run, variable, &set->descriptors[binding->first + i],
                             is_dynamic && bound->dynamic_offsets ? bound->dynamic_offsets[binding->first_dynamic + i]
                                                                  : 0);
}

static void reach_variable(const Run *run, const ShaderVariable *variable)
{
    if (variable->is_record)
        return;
    if (variable->is_pushed) {
        if (run->has_pointers)
            read_given_bytes(run, variable->type, run->point->constants, (Range){0, MOST_PUSHED_BYTES},
                             &run->point->constant_origins);
        return;
    }
    const BoundSet *bound = variable->set < MOST_BOUND_SETS ? &run->point->sets[variable->set] : NULL;
    const LayerBinding *binding = bound && bound->set ? sets_find_binding(bound->set->layout, variable->binding) : NULL;
    ShaderVariable any = *variable;
    any.is_array = true;
    if (bound && bound->set && bound->is_candidates)
        reach_binding(run, &any, bound, bound->set->layout->bindings);
    else if (binding)
        reach_binding(run, variable, bound, binding);
}

static void reach_stage(const Run *run, const InterfaceStage *stage)
{
    for (const ShaderVariable *variable = stage->code->variables; variable; variable = variable->next)
        if (variable->used)
            reach_variable(run, variable);
    if (!run->has_pointers)
        return;
    Range all = {0, stage->constants ? stage->constants->dataSize : 0};
    ShaderInput constants = {
        .range = all, .bytes = stage->constants ? stage->constants->pData : NULL, {all, stage->position}};
    pointers_read(run->bindings->device, run->pipeline, &constants);
}

static void reach_all_bound(const Run *run)
{
    static const ShaderVariable ANY = {.is_array = true, .written = true, .descriptor_types = UINT32_MAX};
    for (const BoundSet *bound = run->point->sets; bound < run->point->sets + MOST_BOUND_SETS; bound++)
        for (uint32_t i = 0; bound->set && i < bound->set->layout->count; i++)
            reach_binding(run, &ANY, bound, &bound->set->layout->bindings[i]);
    if (!run->when && resource_any_address(run->bindings->device))
        spool_warn(&vulkan_api, WARNING_DEVICE_ADDRESSES,
                   "a pipeline's code cannot be read, so any device address that it follows is not relocated");
}

/* Gives the pipeline the sets that it finds in descriptor buffers. A look ahead only says which bindings it uses. */
static void find_placed_sets(Bindings *bindings, BoundPoint *point, const Interface *pipeline, unsigned when)
{
    size_t index = (size_t)(point - bindings->points);
    uint64_t in_buffers = slots_in_buffers(index), used = pipeline->is_opaque ? in_buffers : 0;
    for (uint32_t i = 0; in_buffers && i < pipeline->stage_count; i++) {
        for (const ShaderVariable *it = pipeline->stages[i].code->variables; it; it = it->next) {
            if (!it->used || it->is_pushed || it->is_record || it->set >= MOST_BOUND_SETS ||
                !(in_buffers >> it->set & 1))
                continue;
            used |= UINT64_C(1) << it->set;
            if (when)
                slots_expect(index, it->set, it->binding, it->descriptor_types);
        }
    }
    for (; used; used &= used - 1) {
        uint32_t number = (uint32_t)__builtin_ctzll(used);
        PlacedUse use = {0};
        if (when && pipeline->is_opaque)
            slots_expect(index, number, SLOTS_ALL_BINDINGS, UINT32_MAX);
        if (!when && slots_use(index, number, &use))
            point->is_reached = false;
        point->sets[number].set = use.set;
        point->sets[number].is_candidates = use.is_candidates;
    }
}

static void run_pipeline(Bindings *bindings, BoundPoint *point, unsigned when)
{
    const Interface *pipeline = point->pipeline ? point->pipeline : interface_of(NULL);
    find_placed_sets(bindings, point, pipeline, when);
    bool has_pointers = !when && !pipeline->is_opaque && pointers_concern(bindings->device, pipeline);
    if (when && interface_follows_pointers(pipeline))
        pointers_expect();
    /* A copy since the last run may have changed where the pointers lead. */
    if (point->is_reached && !has_pointers)
        return;
    point->is_reached = true;
    Run run = {bindings, point, pipeline, when, has_pointers};
    if (pipeline->is_opaque)
        reach_all_bound(&run);
    for (uint32_t i = 0; !pipeline->is_opaque && i < pipeline->stage_count; i++)
        reach_stage(&run, &pipeline->stages[i]);
}

/* For a command that changes what is bound there. Null for a bind point that cannot be replayed. */
static BoundPoint *change_point(Bindings *bindings, VkPipelineBindPoint value)
{
    const BindPoint *found = bind_points_find(value);
    BoundPoint *point = found ? &bindings->points[found - bind_points] : NULL;
    if (point)
        point->is_reached = false;
    return point;
}

static void bind_pipeline(Bindings *bindings, const vkCmdBindPipeline_args *args)
{
    BoundPoint *point = change_point(bindings, args->pipelineBindPoint);
    if (!point)
        return;
    point->pipeline = interface_of(objects_find(bindings->device, CLASS_VkPipeline, HANDLE(args->pipeline)));
    memset((void *)point->shaders, 0, sizeof point->shaders);
}

/* For a command that binds or pushes a set. */
static BoundSet *change_set(const Bindings *bindings, BoundPoint *point, uint32_t number)
{
    slots_forget((size_t)(point - bindings->points), number);
    point->sets[number].is_candidates = false;
    return &point->sets[number];
}

#ifdef VK_EXT_shader_object
static void bind_shaders(Bindings *bindings, const vkCmdBindShadersEXT_args *args)
{
    VkShaderStageFlags changed = 0;
    for (uint32_t i = 0; i < args->stageCount; i++) {
        unsigned index = bind_points_stage_index(args->pStages[i]);
        if (index == SHADER_STAGE_COUNT)
            continue;
        changed |= args->pStages[i];
        bindings->points[bind_points_find_stages(args->pStages[i]) - bind_points].shaders[index] =
            args->pShaders ? objects_find(bindings->device, CLASS_VkShaderEXT, HANDLE(args->pShaders[i])) : NULL;
    }
    for (const BindPoint *it = bind_points; it->word; it++) {
        BoundPoint *point = it->stages & changed ? change_point(bindings, it->value) : NULL;
        if (point)
            point->pipeline = interface_of_all(point->shaders, SHADER_STAGE_COUNT);
    }
}
#endif

static void bind_sets(Bindings *bindings, const vkCmdBindDescriptorSets_args *args)
{
    BoundPoint *point = change_point(bindings, args->pipelineBindPoint);
    uint32_t dynamic = 0;
    for (uint32_t i = 0; point && i < args->descriptorSetCount && args->firstSet + i < MOST_BOUND_SETS; i++) {
        BoundSet *bound = change_set(bindings, point, args->firstSet + i);
        bound->set = objects_find(bindings->device, CLASS_VkDescriptorSet, HANDLE(args->pDescriptorSets[i]));
        uint32_t count = bound->set ? bound->set->layout->dynamic_count : 0;
        bound->dynamic_offsets =
            count && dynamic + count <= args->dynamicOffsetCount ? args->pDynamicOffsets + dynamic : NULL;
        dynamic += count;
    }
}

/* Descriptors that were pushed earlier stay, as they do if the layouts are compatible. If not, no shader uses them. */
static LayerSet *room_to_push(Bindings *bindings, BoundSet *bound, LayerSetLayout *layout)
{
    size_t count = sets_descriptor_count(layout, 0);
    if (!bound->pushed || count > bound->pushed_count) {
        free(bound->pushed);
        bound->pushed = calloc(1, sizeof(LayerSet) + count * sizeof(LayerDescriptor));
        bound->pushed_count = count;
    }
    if (!bound->pushed) {
        spool_abandon("memory ran out; try again with more");
        return NULL;
    }
    bound->pushed->object.device = bindings->device;
    bound->pushed->layout = layout;
    return bound->pushed;
}

static void push_set(Bindings *bindings, const LayerRecording *recording, const vkCmdPushDescriptorSetKHR_args *args)
{
    BoundPoint *point = change_point(bindings, args->pipelineBindPoint);
    if (!point || args->set >= MOST_BOUND_SETS)
        return;
    LayerSetLayout *layout = pipeline_layouts_set(pipeline_layouts_find(recording, HANDLE(args->layout)), args->set);
    BoundSet *bound = change_set(bindings, point, args->set);
    bound->set = layout ? room_to_push(bindings, bound, layout) : NULL;
    bound->dynamic_offsets = NULL;
    for (uint32_t i = 0; i < args->descriptorWriteCount; i++)
        updates_write(bound->set, &args->pDescriptorWrites[i]);
}

static void push_constants(Bindings *bindings, const RecordingEntry *entry)
{
    const vkCmdPushConstants_args *args = (const void *)(entry + 1);
    Range range = resource_clip(MOST_PUSHED_BYTES, args->offset, args->size);
    if (!resource_any_address(bindings->device) || range_is_empty(range) || !args->pValues)
        return;
    uint64_t position = transcript_number_data(entry, args->size);
    for (const BindPoint *it = bind_points; it->word; it++) {
        BoundPoint *point = it->stages & args->stageFlags ? change_point(bindings, it->value) : NULL;
        if (!point)
            continue;
        memcpy(point->constants + range.begin, args->pValues, range.end - range.begin);
        spans_set(&point->constant_origins, range, position - range.begin);
    }
}

bool bindings_follow(Bindings *bindings, const LayerRecording *recording, const RecordingEntry *entry, unsigned when)
{
    const void *args = entry + 1;
    const BindPoint *runs = bind_points_find_word(model_attribute(COMMAND(entry->command), ATTRIBUTE_runs_pipeline));
    if (runs)
        run_pipeline(bindings, &bindings->points[runs - bind_points], when);
    switch (dispatch_canonical(entry->command)) {
    case CMD_vkCmdBindPipeline:
        bind_pipeline(bindings, args);
        return true;
#ifdef VK_EXT_shader_object
    case CMD_vkCmdBindShadersEXT:
        bind_shaders(bindings, args);
        return true;
#endif
    case CMD_vkCmdBindDescriptorSets:
        bind_sets(bindings, args);
        return true;
    case CANONICAL_vkCmdPushDescriptorSetKHR:
        push_set(bindings, recording, args);
        return true;
    case CMD_vkCmdPushConstants:
        if (!when)
            push_constants(bindings, entry);
        return true;
    default:
        return false;
    }
}

void bindings_run(Bindings *bindings, BoundPoint *point, const Interface *pipeline, unsigned when)
{
    const Interface *bound = point->pipeline;
    point->pipeline = pipeline;
    point->is_reached &= pipeline == bound;
    run_pipeline(bindings, point, when);
    point->pipeline = bound;
    point->is_reached &= pipeline == bound;
}

const Interface *bindings_graphics_pipeline(const Bindings *bindings)
{
    const Interface *pipeline =
        bindings->points[bind_points_find(VK_PIPELINE_BIND_POINT_GRAPHICS) - bind_points].pipeline;
    return pipeline ? pipeline : interface_of(NULL);
}

void bindings_finish(Bindings *bindings)
{
    for (BoundPoint *point = bindings->points; point < bindings->points + BIND_POINT_COUNT; point++) {
        for (size_t i = 0; i < MOST_BOUND_SETS; i++)
            free(point->sets[i].pushed);
        spans_finish(&point->constant_origins);
    }
    map_finish(&bindings->arrays);
}
