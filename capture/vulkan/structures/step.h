/* One build or copy in a command buffer. A program may overwrite or destroy a build's inputs once it has run, so the
 * layer has the device copy them into the store (store.h) just before it, each time that it runs.
 *
 * A step is counted: its command buffers hold it, and so does each history (history.h) that it is a part of. */
#pragma once

#include "capture/vulkan/structures/geometry.h"
#include "capture/vulkan/structures/store.h"

typedef enum StepKind {
    STEP_BUILD,
    STEP_UPDATE,
    STEP_COPY,
    STEP_UNFOLLOWED, /* a command that cannot be replayed writes the target */
} StepKind;

/* The copy of one part of a geometry. */
typedef struct StepInput {
    Range range;      /* as geometry_bytes() gives it, but within its buffer */
    uint64_t offset;  /* in the block */
    bool is_gathered; /* the block has the vertex of each index in turn (gather.h), in place of that range */
} StepInput;

typedef struct StructureStep {
    StepKind kind;
    uint32_t references;
    LayerDevice *device;
    uint64_t recorded_at; /* by the objects' clock */
    VkAccelerationStructureKHR source, target;
    const char *lack;          /* why it cannot be repeated, or null */
    struct StructureRun *last; /* the run whose inputs the block holds, if anything holds that */

    /* A build or an update. An address that the build ignores is 0, and no geometry has a chain. */
    VkAccelerationStructureBuildGeometryInfoKHR info;
    Geometry *geometries;
    GeometryRange *ranges;
    StepInput (*inputs)[GEOMETRY_PARTS];
    bool has_extension; /* a geometry had a chain */
    StoreBlock block;
    VkDeviceAddress scratch;
    VkDeviceAddress key; /* stands for the address of its instances, in the spool */
} StructureStep;

/* Each gives a step with one reference, or null if memory is out. */
StructureStep *step_create(LayerDevice *device, StepKind kind, VkAccelerationStructureKHR source,
                           VkAccelerationStructureKHR target);
StructureStep *step_create_build(LayerDevice *device, const VkAccelerationStructureBuildGeometryInfoKHR *info,
                                 const GeometryRange *ranges);
void step_release(StructureStep *step);

/* Whether copying the inputs of these builds takes a compute pipeline and dispatches. */
bool step_needs_dispatch(size_t count, StructureStep *const *steps);
/* Records those copies, between barriers that chain with the program's own. */
void step_copy_inputs(VkCommandBuffer commands, size_t count, StructureStep *const *steps);

/* A number that no device address and no other key equals. */
VkDeviceAddress step_new_key(void);

static inline bool step_has_instances(const StructureStep *step)
{
    return step->info.geometryCount && step->geometries->geometryType == VK_GEOMETRY_TYPE_INSTANCES_KHR;
}
