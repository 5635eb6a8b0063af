#include "capture/vulkan/structures/step.h"

#include "capture/vulkan/objects/resource.h"
#include "capture/vulkan/structures/gather.h"

#include <stdlib.h>

enum { ALIGNMENT = 16, LEAST_SAVING = 4096 };

static const char NO_MEMORY[] = "there was no memory for a copy of its inputs";

/* A range of one of the program's buffers that a build reads. */
typedef struct Source {
    const LayerResource *buffer;
    Range range;
    StepInput *input;
} Source;

VkDeviceAddress step_new_key(void)
{
    static VkDeviceAddress last = UINT64_C(0x7f2c) << 48;
    return ++last;
}

static StructureStep *allocate(LayerDevice *device, StepKind kind, size_t geometry_count)
{
    size_t each = sizeof(Geometry) + sizeof(GeometryRange) + GEOMETRY_PARTS * sizeof(StepInput);
    StructureStep *step = calloc(1, sizeof *step + geometry_count * each);
    if (!step)
        return NULL;
    *step = (StructureStep){.kind = kind, .references = 1, .device = device, .recorded_at = objects_now()};
    step->geometries = (Geometry *)(step + 1);
    step->ranges = (GeometryRange *)(step->geometries + geometry_count);
    step->inputs = (void *)(step->ranges + geometry_count);
    return step;
}

StructureStep *step_create(LayerDevice *device, StepKind kind, VkAccelerationStructureKHR source,
                           VkAccelerationStructureKHR target)
{
    StructureStep *step = allocate(device, kind, 0);
    if (step) {
        step->source = source;
        step->target = target;
    }
    return step;
}

static void add_geometry(StructureStep *step, uint32_t index, const Geometry *given, GeometryRange range)
{
    Geometry *geometry = &step->geometries[index];
    *geometry = *given;
    step->ranges[index] = range;
    /* The members of the union begin alike. */
    step->has_extension |= geometry->pNext || geometry->geometry.triangles.pNext;
    if (!geometry_address(geometry, GEOMETRY_ELEMENTS))
        step->lack = "its geometry is that of a hidden extension";
    geometry->pNext = geometry->geometry.triangles.pNext = NULL;
    for (GeometryPart part = 0; part < GEOMETRY_PARTS; part++) {
        VkDeviceAddress *address = geometry_address(geometry, part);
        bool is_unused =
            address && part == GEOMETRY_INDICES && geometry->geometry.triangles.indexType == VK_INDEX_TYPE_NONE_KHR;
        if (is_unused || (address && !range.primitiveCount && !resource_at_address(step->device, *address)))
            *address = 0;
    }
}

StructureStep *step_create_build(LayerDevice *device, const VkAccelerationStructureBuildGeometryInfoKHR *info,
                                 const GeometryRange *ranges)
{
    bool updates = info->mode == VK_BUILD_ACCELERATION_STRUCTURE_MODE_UPDATE_KHR;
    StructureStep *step = allocate(device, updates ? STEP_UPDATE : STEP_BUILD, info->geometryCount);
    if (!step)
        return NULL;
    step->source = updates ? info->srcAccelerationStructure : VK_NULL_HANDLE;
    step->target = info->dstAccelerationStructure;
    step->scratch = info->scratchData.deviceAddress;
    step->key = step_new_key();
    step->info = (VkAccelerationStructureBuildGeometryInfoKHR){
        info->sType,  NULL,         info->type,          info->flags,      info->mode,
        step->source, step->target, info->geometryCount, step->geometries, .ppGeometries = NULL};
    for (uint32_t i = 0; i < info->geometryCount; i++)
        add_geometry(step, i, info->pGeometries ? &info->pGeometries[i] : info->ppGeometries[i], ranges[i]);
    return step;
}

void step_release(StructureStep *step)
{
    if (--step->references)
        return;
    store_give_back(&step->block);
    free(step);
}

static int by_place(const void *first, const void *second)
{
    const Source *a = first, *b = second;
    if (a->buffer != b->buffer)
        return a->buffer->object.id < b->buffer->object.id ? -1 : 1;
    return (a->range.begin > b->range.begin) - (a->range.begin < b->range.begin);
}

static GatherJob vertex_job(const StructureStep *step, uint32_t index)
{
    const VkAccelerationStructureGeometryTrianglesDataKHR *triangles = &step->geometries[index].geometry.triangles;
    const StepInput *inputs = step->inputs[index];
    Range vertices = inputs[GEOMETRY_ELEMENTS].range, indices = inputs[GEOMETRY_INDICES].range;
    GatherJob job = {.list = triangles->indexData.deviceAddress + indices.begin,
                     .elements = triangles->vertexData.deviceAddress + vertices.begin,
                     .index_size = geometry_index_size(triangles),
                     .stride = (uint32_t)triangles->vertexStride,
                     .size = geometry_vertex_size(triangles)};
    uint64_t highest = (vertices.end - vertices.begin - job.size) / job.stride;
    job.highest = highest < UINT32_MAX ? (uint32_t)highest : UINT32_MAX;
    job.count = (uint32_t)((indices.end - indices.begin) / job.index_size);
    return job;
}

/* Whether these vertices are far more than the geometry's indices can name, as when meshes share one buffer. */
static bool are_mostly_unused(const Geometry *geometry, const GeometryRange *given, Range vertices)
{
    Range indices = geometry_bytes(geometry, given, GEOMETRY_INDICES);
    const VkAccelerationStructureGeometryTrianglesDataKHR *triangles = &geometry->geometry.triangles;
    if (range_is_empty(indices))
        return false;
    uint64_t corners = (indices.end - indices.begin) / geometry_index_size(triangles);
    return vertices.end - vertices.begin > 2 * corners * gather_pitch(geometry_vertex_size(triangles)) + LEAST_SAVING;
}

/* Returns how many there are. A maxVertex that is too great may lead past the end of its buffer. */
static size_t find_sources(StructureStep *step, Source *sources)
{
    size_t count = 0;
    for (uint32_t i = 0; i < step->info.geometryCount; i++) {
        for (GeometryPart part = 0; part < GEOMETRY_PARTS; part++) {
            Range range = geometry_bytes(&step->geometries[i], &step->ranges[i], part);
            if (range_is_empty(range))
                continue;
            VkDeviceAddress start = *geometry_address(&step->geometries[i], part) + range.begin;
            const LayerResource *buffer = resource_at_address_for(step->device, start, GEOMETRY_USAGE);
            Range own =
                buffer ? resource_clip(buffer->size, start - buffer->address, range.end - range.begin) : (Range){0};
            step->inputs[i][part].range = (Range){range.begin, range.begin + own.end - own.begin};
            if (range_is_empty(own))
                step->lack = "an input of its build lay in no buffer";
            else if (part == GEOMETRY_ELEMENTS && are_mostly_unused(&step->geometries[i], &step->ranges[i], own))
                step->inputs[i][part].is_gathered = true;
            else
                sources[count++] = (Source){buffer, own, &step->inputs[i][part]};
        }
    }
    qsort(sources, count, sizeof *sources, by_place);
    return count;
}

/* Geometries often share their vertices, so sources that overlap become one. Returns the size of the block. */
static uint64_t merge_sources(Source *sources, size_t *count)
{
    uint64_t size = 0, start = 0;
    size_t merged = 0;
    for (size_t i = 0; i < *count; i++) {
        Source source = sources[i];
        if (!merged || source.buffer != sources[merged - 1].buffer ||
            source.range.begin > sources[merged - 1].range.end) {
            sources[merged++] = source;
            start = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
        }
        Range *whole = &sources[merged - 1].range;
        *whole = range_around(*whole, source.range);
        source.input->offset = start + source.range.begin - whole->begin;
        size = start + whole->end - whole->begin;
    }
    *count = merged;
    return size;
}

/* Gives the gathered vertices their places, after `size` bytes. Returns the size of the block. */
static uint64_t place_gathered(StructureStep *step, uint64_t size)
{
    for (uint32_t i = 0; i < step->info.geometryCount; i++) {
        StepInput *input = &step->inputs[i][GEOMETRY_ELEMENTS];
        if (!input->is_gathered)
            continue;
        GatherJob job = vertex_job(step, i);
        size = (size + GATHER_JOB_SIZE - 1) / GATHER_JOB_SIZE * GATHER_JOB_SIZE;
        input->offset = size + GATHER_JOB_SIZE;
        size += gather_room(&job);
    }
    return size;
}

static void gather_vertices(VkCommandBuffer commands, StructureStep *step)
{
    for (uint32_t i = 0; !step->lack && i < step->info.geometryCount; i++) {
        const StepInput *input = &step->inputs[i][GEOMETRY_ELEMENTS];
        GatherJob job = input->is_gathered ? vertex_job(step, i) : (GatherJob){0};
        if (job.count && !gather_record(step->device, commands, &step->block, input->offset - GATHER_JOB_SIZE, &job))
            step->lack = NO_MEMORY;
    }
}

static void copy_sources(VkCommandBuffer commands, StructureStep *step)
{
    Source *sources = malloc((step->info.geometryCount + (size_t)1) * GEOMETRY_PARTS * sizeof *sources);
    size_t count = sources ? find_sources(step, sources) : 0;
    uint64_t size = place_gathered(step, merge_sources(sources, &count));
    if (!sources || (size && !step->lack && !store_take(step->device, size, &step->block)))
        step->lack = NO_MEMORY;
    for (const Source *it = sources; !step->lack && it < sources + count; it++) {
        VkBufferCopy region = {it->range.begin, step->block.offset + it->input->offset,
                               it->range.end - it->range.begin};
        NEXT(step->device, vkCmdCopyBuffer)
        (commands, (VkBuffer)it->buffer->object.handle, step->block.buffer, 1, &region);
    }
    free(sources);
    gather_vertices(commands, step);
}

static bool has_pointers(const StructureStep *step)
{
    return step->info.geometryCount && geometry_has_pointers(step->geometries) && step->ranges->primitiveCount;
}

static void gather_instances(VkCommandBuffer commands, StructureStep *step)
{
    GatherJob job = {.list = *geometry_address(step->geometries, GEOMETRY_ELEMENTS) + step->ranges->primitiveOffset,
                     .count = step->ranges->primitiveCount,
                     .index_size = sizeof(VkDeviceAddress),
                     .size = sizeof(VkAccelerationStructureInstanceKHR)};
    step->inputs[0][GEOMETRY_ELEMENTS] = (StepInput){{0, (uint64_t)job.count * job.size}, .offset = GATHER_JOB_SIZE};
    if (!store_take(step->device, gather_room(&job), &step->block) ||
        !gather_record(step->device, commands, &step->block, 0, &job))
        step->lack = NO_MEMORY;
}

bool step_needs_dispatch(size_t count, StructureStep *const *steps)
{
    for (StructureStep *const *step = steps; step < steps + count; step++) {
        if (has_pointers(*step))
            return true;
        for (uint32_t i = 0; i < (*step)->info.geometryCount; i++) {
            const Geometry *geometry = &(*step)->geometries[i];
            const GeometryRange *given = &(*step)->ranges[i];
            if (are_mostly_unused(geometry, given, geometry_bytes(geometry, given, GEOMETRY_ELEMENTS)))
                return true;
        }
    }
    return false;
}

void step_copy_inputs(VkCommandBuffer commands, size_t count, StructureStep *const *steps)
{
    const VkPipelineStageFlags build = VK_PIPELINE_STAGE_ACCELERATION_STRUCTURE_BUILD_BIT_KHR;
    bool gathers = step_needs_dispatch(count, steps);
    VkPipelineStageFlags own = VK_PIPELINE_STAGE_TRANSFER_BIT | (gathers ? VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT : 0);
    VkAccessFlags writes = VK_ACCESS_TRANSFER_WRITE_BIT | (gathers ? VK_ACCESS_SHADER_WRITE_BIT : 0);
    VkAccessFlags reads = VK_ACCESS_TRANSFER_READ_BIT | (gathers ? VK_ACCESS_SHADER_READ_BIT : 0);
    VkMemoryBarrier before = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, writes, reads | writes};
    VkMemoryBarrier after = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, writes, VK_ACCESS_HOST_READ_BIT};
    if (!count)
        return;
    PFN_vkCmdPipelineBarrier barrier = NEXT(steps[0]->device, vkCmdPipelineBarrier);
    barrier(commands, build | own, own, 0, 1, &before, 0, NULL, 0, NULL);
    for (size_t i = 0; i < count; i++)
        (has_pointers(steps[i]) ? gather_instances : copy_sources)(commands, steps[i]);
    barrier(commands, own, build | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &after, 0, NULL, 0, NULL);
}
