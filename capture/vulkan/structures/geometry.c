#include "capture/vulkan/structures/geometry.h"

#include "capture/vulkan/base/formats.h"
#include "common/model/vulkan_measures.h"

#include <string.h>

enum { CORNERS = 3, LARGEST_VERTEX = 32 };

VkDeviceAddress *geometry_address(Geometry *geometry, GeometryPart part)
{
    VkAccelerationStructureGeometryDataKHR *data = &geometry->geometry;
    switch (geometry->geometryType) {
    case VK_GEOMETRY_TYPE_TRIANGLES_KHR:
        return part == GEOMETRY_ELEMENTS  ? &data->triangles.vertexData.deviceAddress
               : part == GEOMETRY_INDICES ? &data->triangles.indexData.deviceAddress
                                          : &data->triangles.transformData.deviceAddress;
    case VK_GEOMETRY_TYPE_AABBS_KHR:
        return part == GEOMETRY_ELEMENTS ? &data->aabbs.data.deviceAddress : NULL;
    case VK_GEOMETRY_TYPE_INSTANCES_KHR:
        return part == GEOMETRY_ELEMENTS ? &data->instances.data.deviceAddress : NULL;
    default:
        return NULL;
    }
}

uint32_t geometry_vertex_size(const VkAccelerationStructureGeometryTrianglesDataKHR *triangles)
{
    uint32_t size = formats_block(triangles->vertexFormat, VK_IMAGE_ASPECT_COLOR_BIT).size;
    return size ? size : LARGEST_VERTEX;
}

uint32_t geometry_index_size(const VkAccelerationStructureGeometryTrianglesDataKHR *triangles)
{
    VkIndexType type = triangles->indexType;
    return type == VK_INDEX_TYPE_NONE_KHR ? 0 : type == VK_INDEX_TYPE_UINT32 ? 4 : type == VK_INDEX_TYPE_UINT16 ? 2 : 1;
}

/* Elements of this size, from `first` to `last`. */
static Range strided(uint64_t offset, uint64_t first, uint64_t last, uint64_t stride, uint64_t size)
{
    return (Range){offset + first * stride, offset + last * stride + size};
}

static Range vertices(const VkAccelerationStructureGeometryTrianglesDataKHR *triangles, uint64_t offset, uint64_t first,
                      uint64_t last)
{
    return strided(offset, first, last, triangles->vertexStride, geometry_vertex_size(triangles));
}

static Range triangle_bytes(const VkAccelerationStructureGeometryTrianglesDataKHR *triangles,
                            const GeometryRange *range, GeometryPart part)
{
    uint64_t corners = (uint64_t)range->primitiveCount * CORNERS, size = geometry_index_size(triangles);
    uint64_t first = range->firstVertex;
    if (part == GEOMETRY_TRANSFORM)
        return strided(range->transformOffset, 0, 0, 0,
                       triangles->transformData.deviceAddress ? sizeof(VkTransformMatrixKHR) : 0);
    if (part == GEOMETRY_INDICES)
        return strided(range->primitiveOffset, 0, corners - 1, size, size);
    if (!size)
        return vertices(triangles, range->primitiveOffset, first, first + corners - 1);
    /* Programs that were written to an earlier specification count maxVertex from the first vertex. */
    return vertices(triangles, 0, first, triangles->maxVertex + (triangles->maxVertex < first ? first : 0));
}

Range geometry_bytes(const Geometry *geometry, const GeometryRange *range, GeometryPart part)
{
    if (!range->primitiveCount || !geometry_address((Geometry *)geometry, part))
        return (Range){0};
    if (geometry->geometryType == VK_GEOMETRY_TYPE_TRIANGLES_KHR)
        return triangle_bytes(&geometry->geometry.triangles, range, part);
    uint64_t last = range->primitiveCount - 1;
    if (geometry->geometryType == VK_GEOMETRY_TYPE_AABBS_KHR)
        return strided(range->primitiveOffset, 0, last, geometry->geometry.aabbs.stride, sizeof(VkAabbPositionsKHR));
    size_t size =
        geometry_has_pointers(geometry) ? sizeof(VkDeviceAddress) : sizeof(VkAccelerationStructureInstanceKHR);
    return strided(range->primitiveOffset, 0, last, size, size);
}

Range geometry_indexed_bytes(const Geometry *geometry, const GeometryRange *range, const uint8_t *indices)
{
    const VkAccelerationStructureGeometryTrianglesDataKHR *triangles = &geometry->geometry.triangles;
    uint64_t size = geometry_index_size(triangles), lowest = UINT32_MAX, highest = 0;
    for (uint64_t i = 0; i < (uint64_t)range->primitiveCount * CORNERS; i++) {
        uint32_t index = 0;
        memcpy(&index, indices + i * size, size);
        lowest = index < lowest ? index : lowest;
        highest = index > highest ? index : highest;
    }
    return vertices(triangles, 0, range->firstVertex + lowest, range->firstVertex + highest);
}

Range geometry_corner_bytes(const Geometry *geometry, const GeometryRange *range, const uint8_t *indices,
                            uint64_t corner)
{
    const VkAccelerationStructureGeometryTrianglesDataKHR *triangles = &geometry->geometry.triangles;
    uint64_t size = geometry_index_size(triangles), index = 0;
    memcpy(&index, indices + corner * size, size);
    return vertices(triangles, 0, range->firstVertex + index, range->firstVertex + index);
}

/* The union has its members in the order of the types. */
Extent measure_geometry(const Site *site)
{
    VkGeometryTypeKHR type = ((const Geometry *)site->holder)->geometryType;
    return (Extent){.kind = type <= VK_GEOMETRY_TYPE_INSTANCES_KHR ? EXTENT_MEMBER : EXTENT_UNKNOWN, .count = type};
}

static uint64_t count_ranges(const Site *site, uint64_t build)
{
    return ((const vkCmdBuildAccelerationStructuresKHR_args *)site->holder)->pInfos[build].geometryCount;
}

Extent measure_ranges_of_builds(const Site *site)
{
    uint32_t count = ((const vkCmdBuildAccelerationStructuresKHR_args *)site->holder)->infoCount;
    return (Extent){.kind = EXTENT_COUNT, .count = count, .count_behind = count_ranges};
}

Extent measure_ranges_of_build(const Site *site)
{
    return (Extent){.kind = EXTENT_COUNT, .count = ((const build_structure_args *)site->holder)->info->geometryCount};
}
