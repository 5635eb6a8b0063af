#include "capture/vulkan/reach/structures.h"

#include "capture/vulkan/contents/buffers.h"
#include "capture/vulkan/contents/contents.h"
#include "capture/vulkan/contents/shadow.h"
#include "capture/vulkan/objects/addresses.h"
#include "capture/vulkan/objects/frame.h"
#include "capture/vulkan/reach/claims.h"
#include "capture/vulkan/structures/rebuild.h"

typedef VkAccelerationStructureInstanceKHR Instance;

/* Recorded data that the frame has put where a build finds its instances. */
typedef struct InstanceOrigin {
    VkDeviceAddress key; /* of the step */
    Span span;           /* counted from the first instance; its value turns those offsets into positions */
} InstanceOrigin;

static Writer origins; /* InstanceOrigin */

void structures_reach(LayerStructure *structure)
{
    if (!structure)
        return;
    structure->resource.object.needed_by = shadow_now();
    if (!structure->in_frame.is_replaced)
        rebuild_first(structure);
}

LayerResource *structures_at_address(const LayerDevice *device, VkDeviceAddress address)
{
    return (LayerResource *)structure_at_address(device, address, UINT64_MAX);
}

void structures_reach_address(LayerResource *target)
{
    LayerStructure *structure = (LayerStructure *)target;
    structure_list(structure);
    structure->in_frame.is_pointed_to = true;
    structures_reach(structure);
}

/* Returns the buffer, and turns the range into one of that. */
static LayerResource *locate(const StructureStep *step, uint32_t index, GeometryPart part, Range *range)
{
    if (range_is_empty(*range))
        return NULL;
    VkDeviceAddress address = *geometry_address(&step->geometries[index], part);
    LayerResource *buffer = addresses_resolve(step->device, address, GEOMETRY_USAGE);
    if (buffer)
        *range = resource_clip(buffer->size, address - buffer->address + range->begin, range->end - range->begin);
    return range_is_empty(*range) ? NULL : buffer;
}

static void reach_part(const StructureStep *step, uint32_t index, GeometryPart part, Range range, unsigned use)
{
    LayerResource *buffer = locate(step, index, part, &range);
    contents_reach_range(buffer, range, use | USE_READ);
}

static void reach_geometry(const StructureStep *step, uint32_t index, unsigned when)
{
    const Geometry *geometry = &step->geometries[index];
    const GeometryRange *given = &step->ranges[index];
    reach_part(step, index, GEOMETRY_TRANSFORM, geometry_bytes(geometry, given, GEOMETRY_TRANSFORM), when);
    Range indices = geometry_bytes(geometry, given, GEOMETRY_INDICES), own = indices;
    LayerResource *buffer = locate(step, index, GEOMETRY_INDICES, &own);
    contents_reach_range(buffer, own, when | USE_READ);
    bool is_whole = buffer && own.end - own.begin == indices.end - indices.begin;
    const uint8_t *bytes = is_whole ? buffers_read_final(buffer, own, when) : NULL;
    if (bytes)
        reach_part(step, index, GEOMETRY_ELEMENTS, geometry_indexed_bytes(geometry, given, bytes + own.begin), when);
    else if (!buffer || !when)
        reach_part(step, index, GEOMETRY_ELEMENTS, geometry_bytes(geometry, given, GEOMETRY_ELEMENTS),
                   when | (buffer ? USE_GUESSED : 0));
}

/* A replay's build does not read the program's instances. The frame may still copy them about, and then the addresses
 * among them are to be relocated like any others. */
static void note_origins(StructureWalk *walk, const StructureStep *step)
{
    Range range = geometry_bytes(step->geometries, step->ranges, GEOMETRY_ELEMENTS);
    LayerResource *buffer = geometry_has_pointers(step->geometries) ? NULL : locate(step, 0, GEOMETRY_ELEMENTS, &range);
    const Shadow *shadow = buffer && buffer->memory ? buffer->memory->shadow : NULL;
    if (!shadow)
        return;
    range = shadow_range(buffer, range);
    walk->has_written_instances |= spans_any(&shadow->shader_wrote, range);
    EACH_SPAN (span, &shadow->origin, range) {
        InstanceOrigin origin = {
            step->key, {{span.range.begin - range.begin, span.range.end - range.begin}, span.value + range.begin}};
        if (span.value && !spans_any(&shadow->shader_wrote, span.range))
            frame_append(&origins, &origin, sizeof origin);
    }
}

static void claim_addresses(const StructureRun *run, Span origin)
{
    const StepInput *input = &run->step->inputs[0][GEOMETRY_ELEMENTS];
    const Instance *instances = history_lack(run) ? NULL : (const void *)history_bytes(run, input);
    uint64_t end = input->range.end - input->range.begin;
    end = (origin.range.end < end ? origin.range.end : end) / sizeof *instances;
    for (uint64_t i = (origin.range.begin + sizeof(VkDeviceAddress) - 1) / sizeof *instances; instances && i < end;
         i++) {
        VkDeviceAddress address = instances[i].accelerationStructureReference;
        LayerStructure *structure = structure_at_address(run->step->device, address, run->time);
        uint64_t position = origin.value + i * sizeof *instances + offsetof(Instance, accelerationStructureReference);
        if (structure && claims_can_hold(position, &structure->resource))
            claims_add((Claim){.position = position, .target = &structure->resource, .value = address});
    }
}

static void reach_step(StructureWalk *walk, const StructureStep *step, unsigned when)
{
    for (uint32_t i = 0; !step_has_instances(step) && i < step->info.geometryCount; i++)
        reach_geometry(step, i, when);
    if (when)
        return;
    if (step_has_instances(step))
        note_origins(walk, step);
    rebuild_warn_of_extension(step);
    structure_note_own_buffer(resource_at_address(step->device, step->scratch));
    structures_reach(structure_of_step(step, step->source));
    LayerStructure *target = structure_of_step(step, step->target);
    /* Work that is submitted later may run before work that waits. */
    if (target && !step->device->stalled) {
        structure_list(target);
        target->in_frame.is_replaced = true;
    }
}

static void reach_steps(StructureWalk *walk, uint32_t count, unsigned when)
{
    StructureStep *const *steps = (StructureStep **)walk->recording->steps.bytes;
    for (; count && walk->next < walk->recording->steps.size / sizeof *steps; walk->next++) {
        if (steps[walk->next]->kind != STEP_UNFOLLOWED) {
            reach_step(walk, steps[walk->next], when);
            count--;
        }
    }
}

static void reach_queried(const LayerDevice *device, const vkCmdWriteAccelerationStructuresPropertiesKHR_args *args)
{
    for (uint32_t i = 0; i < args->accelerationStructureCount; i++)
        structures_reach(
            objects_find(device, CLASS_VkAccelerationStructureKHR, HANDLE(args->pAccelerationStructures[i])));
}

bool structures_follow(StructureWalk *walk, const RecordingEntry *entry, unsigned when)
{
    const void *args = entry + 1;
    switch (entry->command) {
    case CMD_vkCmdBuildAccelerationStructuresKHR:
        reach_steps(walk, ((const vkCmdBuildAccelerationStructuresKHR_args *)args)->infoCount, when);
        return true;
    case CMD_vkCmdCopyAccelerationStructureKHR:
        reach_steps(walk, 1, when);
        return true;
    case CMD_vkCmdWriteAccelerationStructuresPropertiesKHR:
        if (!when)
            reach_queried(walk->recording->device, args);
        return true;
    default:
        return false;
    }
}

void structures_note_idle(const LayerDevice *device)
{
    for (StructureRun *run; (run = structure_take_run(device)); history_release_run(run)) {
        rebuild_record_instances(run);
        InstanceOrigin *all = (InstanceOrigin *)origins.bytes;
        size_t left = 0;
        for (size_t i = 0; i < origins.size / sizeof *all; i++) {
            if (all[i].key == run->step->key)
                claim_addresses(run, all[i].span);
            else
                all[left++] = all[i];
        }
        origins.size = left * sizeof *all;
    }
}

void structures_end_frame(void)
{
    record_writer_finish(&origins);
    structure_end_frame();
}
