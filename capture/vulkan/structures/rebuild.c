#include "capture/vulkan/structures/rebuild.h"

#include "capture/vulkan/objects/frame.h"
#include "capture/vulkan/structures/gather.h"

#include <stdlib.h>
#include <string.h>

typedef VkAccelerationStructureInstanceKHR Instance;

/* The structures that a list of instances names. */
typedef struct NamedStructures {
    const StructureRun *run;
    Map numbers; /* from an address to 1 more than its place in `ids` */
    Writer ids;  /* 0 stands for a structure that is gone */
} NamedStructures;

static void warn_unbuilt(const LayerStructure *structure, const char *why)
{
    const char *label = structure ? structure->resource.object.label : NULL;
    spool_warn(&vulkan_api, WARNING_CONTENTS_NOT_READ, "an acceleration structure%s%s%s is left empty: %s",
               label ? ", " : "", label ? label : "", label ? "," : "", why);
}

void rebuild_warn_of_extension(const StructureStep *step)
{
    if (step->has_extension)
        spool_warn(&vulkan_api, WARNING_UNKNOWN_STRUCTURE,
                   "the geometry of an acceleration structure is left without what a hidden extension adds to it");
}

static const char *lack_of(History history)
{
    return history_lack(history.build) ? history_lack(history.build) : history_lack(history.update);
}

/* 0 if the replay has nothing built there. */
static uint64_t id_at_address(const NamedStructures *named, VkDeviceAddress address)
{
    LayerStructure *structure = structure_of_instance(named->run->step->device, address, named->run->time);
    if (!structure)
        return 0;
    structure_list(structure);
    structure->in_frame.is_pointed_to = true;
    structure->resource.object.outlasts_frame |= !structure->resource.object.handle;
    uint64_t replaced_by = structure->in_frame.replaced_by;
    if (replaced_by && replaced_by < named->run->number)
        return structure->resource.object.id;
    rebuild_first(structure);
    History first = structure_first_history(structure);
    return first.build && !lack_of(first) ? structure->resource.object.id : 0;
}

static uint64_t number_of(NamedStructures *named, VkDeviceAddress address)
{
    uint64_t number = address ? (uintptr_t)map_get(&named->numbers, address) : 0;
    if (number || !address)
        return number;
    frame_append(&named->ids, &(uint64_t){id_at_address(named, address)}, sizeof(uint64_t));
    number = named->ids.size / sizeof(uint64_t);
    if (!map_put(&named->numbers, address, (void *)(uintptr_t)number))
        spool_abandon("memory ran out; try again with more");
    return number;
}

static uint32_t count_instances(const StructureRun *run)
{
    Range range = run->step->inputs[0][GEOMETRY_ELEMENTS].range;
    return history_lack(run) || !step_has_instances(run->step)
               ? 0
               : (uint32_t)((range.end - range.begin) / sizeof(Instance));
}

/* The structures are those of `latest`, which is the run or its update: the earlier ones may be gone, and are not
 * needed. */
static void record_instances(CallTag tag, VkDeviceAddress key, const StructureRun *run, const StructureRun *latest)
{
    uint32_t count = step_has_instances(run->step) ? run->step->ranges->primitiveCount : 0;
    uint32_t stored = count_instances(run), updated = count_instances(latest);
    Instance *instances = calloc(count + (size_t)1, sizeof *instances);
    if (!instances) {
        spool_abandon("memory ran out; try again with more");
        return;
    }
    if (stored)
        memcpy(instances, history_bytes(run, &run->step->inputs[0][GEOMETRY_ELEMENTS]), stored * sizeof *instances);
    const Instance *last =
        updated ? (const void *)history_bytes(latest, &latest->step->inputs[0][GEOMETRY_ELEMENTS]) : NULL;
    NamedStructures named = {.run = latest};
    for (uint32_t i = 0; i < stored; i++)
        instances[i].accelerationStructureReference =
            number_of(&named, i < updated ? last[i].accelerationStructureReference : 0);
    stored_instances_args args = {ID(VkDevice, run->step->device->object),
                                  count * sizeof *instances,
                                  instances,
                                  (uint32_t)(named.ids.size / sizeof(uint64_t)),
                                  (const VkAccelerationStructureKHR *)named.ids.bytes,
                                  key};
    frame_record_ids(tag, CMD_stored_instances, &args);
    map_finish(&named.numbers);
    record_writer_finish(&named.ids);
    free(instances);
}

void rebuild_record_instances(const StructureRun *run)
{
    if (history_lack(run))
        warn_unbuilt(structure_of_step(run->step, run->step->target), history_lack(run));
    record_instances(frame_tag(NULL, PHASE_FRAME), run->step->key, run, run);
}

/* What a build read of one part. Of indexed vertices, that may be less than was copied. */
static Range range_read(const StructureRun *run, uint32_t index, GeometryPart part)
{
    const StructureStep *step = run->step;
    const StepInput *inputs = step->inputs[index];
    Range indices = inputs[GEOMETRY_INDICES].range;
    if (part != GEOMETRY_ELEMENTS || range_is_empty(indices))
        return geometry_bytes(&step->geometries[index], &step->ranges[index], part);
    if (indices.end != range_read(run, index, GEOMETRY_INDICES).end)
        return RANGE_EVERYTHING;
    return geometry_indexed_bytes(&step->geometries[index], &step->ranges[index],
                                  history_bytes(run, &inputs[GEOMETRY_INDICES]));
}

/* Puts gathered vertices back in their places in the range, with zeros between. The caller frees them. */
static uint8_t *scatter(const StructureRun *run, uint32_t index, Range range)
{
    const StructureStep *step = run->step;
    const Geometry *geometry = &step->geometries[index];
    const StepInput *inputs = step->inputs[index];
    const uint8_t *indices = history_bytes(run, &inputs[GEOMETRY_INDICES]);
    const uint8_t *gathered = history_bytes(run, &inputs[GEOMETRY_ELEMENTS]);
    Range listed = inputs[GEOMETRY_INDICES].range;
    uint64_t count = (listed.end - listed.begin) / geometry_index_size(&geometry->geometry.triangles);
    uint32_t size = geometry_vertex_size(&geometry->geometry.triangles);
    uint8_t *bytes = calloc(range.end - range.begin, 1);
    if (!bytes)
        spool_abandon("memory ran out; try again with more");
    for (uint64_t i = 0; bytes && i < count; i++) {
        Range vertex = geometry_corner_bytes(geometry, &step->ranges[index], indices, i);
        if (vertex.begin >= range.begin && vertex.end <= range.end)
            memcpy(bytes + (vertex.begin - range.begin), gathered + i * gather_pitch(size), size);
    }
    return bytes;
}

/* Each input is given an address of its own, so no offset is left but that of the first vertex, which an update must
 * repeat. */
static void record_input(CallTag tag, const StructureRun *run, uint32_t index, GeometryPart part, VkDeviceAddress key)
{
    const StructureStep *step = run->step;
    const StepInput *input = &step->inputs[index][part];
    const GeometryRange *given = &step->ranges[index];
    Range read = range_read(run, index, part), range = range_overlap(read, input->range);
    if (!range_is_empty(read) && range.end != read.end)
        spool_warn(&vulkan_api, WARNING_CONTENTS_NOT_READ,
                   "the build of an acceleration structure read past its maxVertex, or the end of a buffer");
    bool has_indices = !range_is_empty(step->inputs[index][GEOMETRY_INDICES].range);
    uint64_t offset = part == GEOMETRY_TRANSFORM                 ? given->transformOffset
                      : part == GEOMETRY_INDICES || !has_indices ? given->primitiveOffset
                                                                 : 0;
    build_input_args args = {.device = ID(VkDevice, step->device->object), .result = key};
    uint8_t *scattered = input->is_gathered && !range_is_empty(range) ? scatter(run, index, range) : NULL;
    if (scattered || (!input->is_gathered && !range_is_empty(range))) {
        args.offset = range.begin - offset;
        args.size = range.end - range.begin;
        args.data = scattered ? scattered : history_bytes(run, input) + (range.begin - input->range.begin);
    }
    frame_record_ids(tag, CMD_build_input, &args);
    free(scattered);
}

static void record_build(const LayerStructure *structure, VkAccelerationStructureBuildGeometryInfoKHR info,
                         const GeometryRange *ranges)
{
    const LayerObject *object = &structure->resource.object;
    info.dstAccelerationStructure = ID(VkAccelerationStructureKHR, object);
    if (info.mode == VK_BUILD_ACCELERATION_STRUCTURE_MODE_UPDATE_KHR)
        info.srcAccelerationStructure = info.dstAccelerationStructure;
    frame_record_ids(frame_tag(object, PHASE_CONTENTS), CMD_build_structure,
                     &(build_structure_args){ID(VkDevice, object->device->object), &info, ranges});
}

static void record_run(const LayerStructure *structure, const StructureRun *run, const StructureRun *latest)
{
    VkAccelerationStructureBuildGeometryInfoKHR info = run->step->info;
    CallTag tag = frame_tag(&structure->resource.object, PHASE_CONTENTS);
    Geometry *geometries = malloc((info.geometryCount + (size_t)1) * (sizeof(Geometry) + sizeof(GeometryRange)));
    if (!geometries) {
        spool_abandon("memory ran out; try again with more");
        return;
    }
    rebuild_warn_of_extension(run->step);
    GeometryRange *ranges = (GeometryRange *)(geometries + info.geometryCount);
    for (uint32_t i = 0; i < info.geometryCount; i++) {
        geometries[i] = run->step->geometries[i];
        ranges[i] = (GeometryRange){run->step->ranges[i].primitiveCount, 0, run->step->ranges[i].firstVertex, 0};
        for (GeometryPart part = 0; part < GEOMETRY_PARTS; part++) {
            VkDeviceAddress *address = geometry_address(&geometries[i], part);
            if (address && geometries[i].geometryType == VK_GEOMETRY_TYPE_INSTANCES_KHR) {
                geometries[i].geometry.instances.arrayOfPointers = VK_FALSE;
                record_instances(tag, *address = step_new_key(), run, latest);
            } else if (address && *address) {
                record_input(tag, run, i, part, *address = step_new_key());
            }
        }
    }
    info.pGeometries = geometries;
    record_build(structure, info, ranges);
    free(geometries);
}

void rebuild_first(LayerStructure *structure)
{
    if (structure->in_frame.is_described)
        return;
    structure_list(structure);
    structure->in_frame.is_described = true;
    History history = structure_first_history(structure);
    if (lack_of(history)) {
        warn_unbuilt(structure, lack_of(history));
    } else if (!history.build && structure->may_be_forgotten) {
        warn_unbuilt(structure, "if it was built, that was through a handle that was destroyed long before");
    } else if (history.build) {
        record_run(structure, history.build, history.update ? history.update : history.build);
        if (history.update)
            record_run(structure, history.update, history.update);
    }
}
