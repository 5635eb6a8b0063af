/* Which bytes a build reads for one geometry. Any thread may call these. */
#pragma once

#include "common/model/vulkan_model.h"
#include "common/util/ranges.h"

/* The first is the vertices, the boxes or the instances. */
typedef enum GeometryPart { GEOMETRY_ELEMENTS, GEOMETRY_INDICES, GEOMETRY_TRANSFORM, GEOMETRY_PARTS } GeometryPart;

/* What a buffer needs to hold one. */
#define GEOMETRY_USAGE VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR

typedef VkAccelerationStructureGeometryKHR Geometry;
typedef VkAccelerationStructureBuildRangeInfoKHR GeometryRange;

/* 0 if there are no indices. */
uint32_t geometry_index_size(const VkAccelerationStructureGeometryTrianglesDataKHR *triangles);
uint32_t geometry_vertex_size(const VkAccelerationStructureGeometryTrianglesDataKHR *triangles);
/* The member that has the part's address, or null if this type of geometry has no such part. */
VkDeviceAddress *geometry_address(Geometry *geometry, GeometryPart part);
/* What may be read, counted from that address. Of an array of pointers, it is the pointers. */
Range geometry_bytes(const Geometry *geometry, const GeometryRange *range, GeometryPart part);
/* The same for the vertices from the lowest of the triangles' indices to the highest. */
Range geometry_indexed_bytes(const Geometry *geometry, const GeometryRange *range, const uint8_t *indices);
/* Those of the vertex at one corner. */
Range geometry_corner_bytes(const Geometry *geometry, const GeometryRange *range, const uint8_t *indices,
                            uint64_t corner);

static inline bool geometry_has_pointers(const Geometry *geometry)
{
    return geometry->geometryType == VK_GEOMETRY_TYPE_INSTANCES_KHR && geometry->geometry.instances.arrayOfPointers;
}
