/* Acceleration structures, with storage and scratch of the sizes that this device asks for. The commands that concern
 * them are intercepted only once a frame has made one. */
#include "core/stage.h"
#include "vulkan/structures/piles.h"

#include <stdlib.h>
#include <string.h>

/* Past this, the builds of one command buffer take turns with their scratch. */
enum { MOST_SCRATCH = 128 << 20 };

typedef VkAccelerationStructureBuildGeometryInfoKHR BuildInfo;
typedef VkAccelerationStructureBuildRangeInfoKHR BuildRange;

typedef struct {
    HarnessRecord record;
    VkBuffer storage;
    VkDeviceSize size, used;
} Structure;

/* What the builds of one command buffer need, until it is begun again. */
typedef struct Builds {
    struct Builds *next;
    VkCommandBuffer commands;
    Pile inputs, scratch;
} Builds;

typedef struct Builder {
    struct Builder *next;
    HarnessDevice *device;
    Pile inputs; /* for the next build */
    VkAccelerationStructureKHR empty;
} Builder;

static Builds *all_builds;
static Builder *builders;

static PFN_vkBeginCommandBuffer next_begin;
static PFN_vkCmdBuildAccelerationStructuresKHR next_build;
static PFN_vkCmdCopyAccelerationStructureKHR next_copy;
static PFN_vkDestroyAccelerationStructureKHR next_destroy;

static Structure *find_structure(VkAccelerationStructureKHR handle)
{
    return records_find(VK_OBJECT_TYPE_ACCELERATION_STRUCTURE_KHR, (uint64_t)handle);
}

static Builder *find_builder(VkDevice device)
{
    Builder *builder = builders;
    while (builder && builder->device->handle != device)
        builder = builder->next;
    return builder;
}

static Builds *find_builds(VkCommandBuffer commands)
{
    Builds *builds = all_builds;
    while (builds && builds->commands != commands)
        builds = builds->next;
    return builds;
}

static VkResult begin_commands(VkCommandBuffer commands, const VkCommandBufferBeginInfo *info)
{
    Builds *builds = find_builds(commands);
    if (builds) {
        piles_finish(&builds->inputs);
        piles_rewind(&builds->scratch);
    }
    return next_begin(commands, info);
}

static VkAccelerationStructureBuildSizesInfoKHR sizes_of(VkDevice device, const BuildInfo *info,
                                                         const BuildRange *ranges)
{
    uint32_t *counts = harness_allocate((info->geometryCount + 1) * sizeof *counts);
    for (uint32_t i = 0; i < info->geometryCount; i++)
        counts[i] = ranges[i].primitiveCount;
    VkAccelerationStructureBuildSizesInfoKHR sizes = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
    vkGetAccelerationStructureBuildSizesKHR(device, VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, info, counts,
                                            &sizes);
    free(counts);
    return sizes;
}

static void fill(Structure *structure, VkDeviceSize size)
{
    if (size > structure->size)
        harness_fail("an acceleration structure is too small for a build or copy; raise the counts in its "
                     "create_structure() to match");
    structure->used = size;
}

static void prepare_build(Builds *builds, BuildInfo *info, const BuildRange *ranges)
{
    Structure *target = find_structure(info->dstAccelerationStructure);
    HarnessDevice *device = target->record.device;
    VkAccelerationStructureBuildSizesInfoKHR sizes = sizes_of(device->handle, info, ranges);
    fill(target, sizes.accelerationStructureSize);
    piles_move(&builds->inputs, &find_builder(device->handle)->inputs);
    bool updates = info->mode == VK_BUILD_ACCELERATION_STRUCTURE_MODE_UPDATE_KHR;
    VkDeviceSize size = updates ? sizes.updateScratchSize : sizes.buildScratchSize;
    if (!info->scratchData.deviceAddress)
        info->scratchData.deviceAddress = piles_take(&builds->scratch, device, PILE_OF_SCRATCH, 0, size).address;
}

static void record_builds(VkCommandBuffer commands, uint32_t count, const BuildInfo *given,
                          const BuildRange *const *ranges)
{
    Builds *builds = find_builds(commands);
    if (!builds) {
        builds = harness_allocate(sizeof *builds);
        *builds = (Builds){.next = all_builds, .commands = commands};
        all_builds = builds;
    }
    if (piles_taken(&builds->scratch) > MOST_SCRATCH) {
        commands_full_barrier(commands);
        piles_rewind(&builds->scratch);
    }
    BuildInfo *infos = harness_allocate((count + 1) * sizeof *infos);
    for (uint32_t i = 0; i < count; i++) {
        infos[i] = given[i];
        prepare_build(builds, &infos[i], ranges[i]);
    }
    next_build(commands, count, infos, ranges);
    free(infos);
}

static void record_copy(VkCommandBuffer commands, const VkCopyAccelerationStructureInfoKHR *info)
{
    fill(find_structure(info->dst), find_structure(info->src)->used);
    next_copy(commands, info);
}

static void destroy_structure(VkDevice device, VkAccelerationStructureKHR handle,
                              const VkAllocationCallbacks *allocator)
{
    if (!handle)
        return;
    Structure *structure = find_structure(handle);
    next_destroy(device, handle, allocator);
    vkDestroyBuffer(device, structure->storage, NULL);
    records_remove(structure);
}

static Builder *builder_of(VkDevice device)
{
    Builder *builder = find_builder(device);
    if (builder)
        return builder;
    require_extension(device, "VK_KHR_acceleration_structure");
    if (!builders) {
        INTERCEPT(vkBeginCommandBuffer, begin_commands, next_begin);
        INTERCEPT(vkCmdBuildAccelerationStructuresKHR, record_builds, next_build);
        INTERCEPT(vkCmdCopyAccelerationStructureKHR, record_copy, next_copy);
        INTERCEPT(vkDestroyAccelerationStructureKHR, destroy_structure, next_destroy);
    }
    builder = harness_allocate(sizeof *builder);
    *builder = (Builder){.next = builders, .device = devices_find(device)};
    return builders = builder;
}

static VkAccelerationStructureKHR create_of_size(HarnessDevice *device, VkAccelerationStructureTypeKHR type,
                                                 VkDeviceSize size)
{
    const VkBufferUsageFlags usage =
        VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    const HarnessBuffer *storage =
        resources_create_buffer_for(device, size, usage, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    VkAccelerationStructureCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
        .buffer = (VkBuffer)storage->record.handle,
        .size = size,
        .type = type,
    };
    VkAccelerationStructureKHR handle;
    MUST(vkCreateAccelerationStructureKHR(device->handle, &info, NULL, &handle));
    Structure *structure =
        records_add(VK_OBJECT_TYPE_ACCELERATION_STRUCTURE_KHR, (uint64_t)handle, device->handle, sizeof *structure);
    structure->storage = info.buffer;
    structure->size = size;
    return handle;
}

/* A question about sizes looks at no address, but for whether there is a transform. */
static VkAccelerationStructureGeometryKHR geometry_for(const GeometryRoom *room)
{
    VkAccelerationStructureGeometryKHR geometry = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR,
                                                   .geometryType = room->geometryType,
                                                   .flags = room->flags};
    if (room->geometryType == VK_GEOMETRY_TYPE_TRIANGLES_KHR) {
        geometry.geometry.triangles = (VkAccelerationStructureGeometryTrianglesDataKHR){
            .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
            .vertexFormat = room->vertexFormat,
            .maxVertex = room->maxVertex,
            .indexType = room->indexType,
            .transformData.deviceAddress = room->hasTransform ? sizeof(VkTransformMatrixKHR) : 0,
        };
    } else if (room->geometryType == VK_GEOMETRY_TYPE_AABBS_KHR) {
        geometry.geometry.aabbs.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_AABBS_DATA_KHR;
    } else {
        geometry.geometry.instances.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR;
    }
    return geometry;
}

static VkDeviceSize size_of_room(VkDevice device, const StructureRoom *room)
{
    VkAccelerationStructureGeometryKHR *geometries = harness_allocate((room->geometryCount + 1) * sizeof *geometries);
    BuildRange *ranges = harness_allocate((room->geometryCount + 1) * sizeof *ranges);
    for (uint32_t i = 0; i < room->geometryCount; i++) {
        geometries[i] = geometry_for(&room->pGeometries[i]);
        ranges[i].primitiveCount = room->pGeometries[i].primitiveCount;
    }
    BuildInfo info = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
                      .type = room->type,
                      .flags = room->flags,
                      .geometryCount = room->geometryCount,
                      .pGeometries = geometries};
    VkDeviceSize size = sizes_of(device, &info, ranges).accelerationStructureSize;
    free(geometries);
    free(ranges);
    return size;
}

void build_structure(VkDevice handle, const BuildInfo *info, const BuildRange *ranges)
{
    HarnessDevice *device = builder_of(handle)->device;
    VkCommandBuffer commands = devices_begin_commands(device);
    vkCmdBuildAccelerationStructuresKHR(commands, 1, info, &ranges);
    devices_end_commands(device);
    Builds *builds = find_builds(commands);
    piles_finish(&builds->inputs);
    piles_finish(&builds->scratch);
}

VkAccelerationStructureKHR build_new_structure(VkDevice handle, const BuildInfo *given, const BuildRange *ranges)
{
    HarnessDevice *device = builder_of(handle)->device;
    BuildInfo info = *given;
    info.dstAccelerationStructure =
        create_of_size(device, info.type, sizes_of(handle, given, ranges).accelerationStructureSize);
    build_structure(handle, &info, ranges);
    return info.dstAccelerationStructure;
}

/* A build in which rays find nothing. Some drivers cannot trace a bottom level that has no primitive, so it has a
 * triangle with no area. */
static StructureRoom room_for_nothing(VkAccelerationStructureTypeKHR type, VkBuildAccelerationStructureFlagsKHR flags)
{
    static const GeometryRoom NO_INSTANCES = {.geometryType = VK_GEOMETRY_TYPE_INSTANCES_KHR};
    static const GeometryRoom POINT = {.geometryType = VK_GEOMETRY_TYPE_TRIANGLES_KHR,
                                       .primitiveCount = 1,
                                       .vertexFormat = VK_FORMAT_R32G32B32_SFLOAT,
                                       .maxVertex = 2,
                                       .indexType = VK_INDEX_TYPE_NONE_KHR};
    if (type == VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR)
        return (StructureRoom){type, flags, 1, &POINT};
    return (StructureRoom){VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR, flags, 1, &NO_INSTANCES};
}

/* The inputs that wait for the caller's own build are put aside. */
static void build_nothing(Builder *builder, VkAccelerationStructureKHR target, const StructureRoom *room)
{
    static const float CORNERS[9];
    VkDevice device = builder->device->handle;
    Pile waiting = {0};
    piles_move(&waiting, &builder->inputs);
    VkAccelerationStructureGeometryKHR geometry = geometry_for(room->pGeometries);
    VkDeviceAddress zeros = build_input(device, 0, sizeof CORNERS, CORNERS);
    if (geometry.geometryType == VK_GEOMETRY_TYPE_TRIANGLES_KHR) {
        geometry.geometry.triangles.vertexData.deviceAddress = zeros;
        geometry.geometry.triangles.vertexStride = sizeof CORNERS / 3;
    } else {
        geometry.geometry.instances.data.deviceAddress = zeros;
    }
    BuildInfo info = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
                      .type = room->type,
                      .flags = room->flags,
                      .dstAccelerationStructure = target,
                      .geometryCount = 1,
                      .pGeometries = &geometry};
    build_structure(device, &info, &(BuildRange){.primitiveCount = room->pGeometries->primitiveCount});
    piles_move(&builder->inputs, &waiting);
}

VkAccelerationStructureKHR create_structure(VkDevice device, VkAccelerationStructureTypeKHR type, uint32_t room_count,
                                            const StructureRoom *rooms)
{
    Builder *builder = builder_of(device);
    StructureRoom nothing = room_count
                                ? room_for_nothing(rooms->type, rooms->flags)
                                : room_for_nothing(type, VK_BUILD_ACCELERATION_STRUCTURE_ALLOW_COMPACTION_BIT_KHR);
    VkDeviceSize size = size_of_room(device, &nothing);
    for (uint32_t i = 0; i < room_count; i++) {
        VkDeviceSize needed = size_of_room(device, &rooms[i]);
        size = needed > size ? needed : size;
    }
    VkAccelerationStructureKHR structure = create_of_size(builder->device, type, size);
    /* Its build may be left out, by the capture, an option or an edit. A frame's own structures are spared the wait. */
    if (harness_stage == HARNESS_SETTING_UP || harness_watching || !room_count)
        build_nothing(builder, structure, &nothing);
    return structure;
}

VkAccelerationStructureKHR empty_structure(VkDevice device)
{
    Builder *builder = builder_of(device);
    if (!builder->empty)
        builder->empty = create_structure(device, VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR, 0, NULL);
    return builder->empty;
}

static PilePiece take_input(VkDevice device, VkDeviceSize offset, size_t size)
{
    Builder *builder = builder_of(device);
    return piles_take(&builder->inputs, builder->device, PILE_OF_INPUTS, offset, size);
}

VkDeviceAddress build_input(VkDevice device, VkDeviceSize offset, size_t size, const void *data)
{
    PilePiece piece = take_input(device, offset, size);
    if (size)
        memcpy(piece.mapped, data, size);
    return piece.address;
}

VkDeviceAddress instance_list(VkDevice device, uint32_t count, const StructureInstance *instances)
{
    PilePiece piece = take_input(device, 0, count * sizeof(VkAccelerationStructureInstanceKHR));
    for (uint32_t i = 0; i < count; i++) {
        VkAccelerationStructureInstanceKHR instance = {
            .instanceCustomIndex = instances[i].customIndex,
            .mask = instances[i].mask,
            .instanceShaderBindingTableRecordOffset = instances[i].recordOffset,
            .flags = instances[i].flags,
            .accelerationStructureReference = structure_address(instances[i].structure),
        };
        memcpy(&instance.transform, instances[i].transform, sizeof instance.transform);
        memcpy(piece.mapped + i * sizeof instance, &instance, sizeof instance);
    }
    return piece.address;
}

VkDeviceAddress stored_instances(VkDevice device, size_t size, const void *data, uint32_t count,
                                 const VkAccelerationStructureKHR *structures)
{
    VkDeviceAddress *addresses = harness_allocate((count + (size_t)1) * sizeof *addresses);
    for (uint32_t i = 0; i < count; i++)
        addresses[i + 1] = structure_address(structures[i]);
    PilePiece piece = take_input(device, 0, size);
    VkAccelerationStructureInstanceKHR instance;
    for (size_t at = 0; at + sizeof instance <= size; at += sizeof instance) {
        memcpy(&instance, (const uint8_t *)data + at, sizeof instance);
        if (instance.accelerationStructureReference > count)
            harness_fail("instance %zu of stored_instances() counts past its %u structures", at / sizeof instance,
                         count);
        instance.accelerationStructureReference = addresses[instance.accelerationStructureReference];
        memcpy(piece.mapped + at, &instance, sizeof instance);
    }
    free(addresses);
    return piece.address;
}
