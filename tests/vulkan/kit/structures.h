/* Acceleration structures for test programs. Rays go along +z from z = -1, through the square from -1 to 1.
 *
 *     KIT_VULKAN_CASE(.extensions = KIT_LIST(KIT_QUERY_EXTENSIONS), .features = kit_query_features(), ...)
 */
#pragma once

#include "tests/vulkan/kit/vulkan.h"

#define KIT_STRUCTURE_EXTENSIONS "VK_KHR_deferred_host_operations", "VK_KHR_acceleration_structure"
#define KIT_QUERY_EXTENSIONS KIT_STRUCTURE_EXTENSIONS, "VK_KHR_ray_query"
#define KIT_TOP VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR
#define KIT_BOTTOM VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR

enum { KIT_MOST_GEOMETRIES = 4 };

typedef VkAccelerationStructureInstanceKHR KitInstance;

typedef struct KitStructure {
    VkAccelerationStructureKHR handle;
    VkDeviceAddress address;
    KitBuffer storage, scratch;
} KitStructure;

/* Begin with the first two members, and the rest zero. */
typedef struct KitBuild {
    VkAccelerationStructureTypeKHR type;
    VkBuildAccelerationStructureFlagsKHR flags;
    uint32_t count;
    VkAccelerationStructureGeometryKHR geometries[KIT_MOST_GEOMETRIES];
    VkAccelerationStructureBuildRangeInfoKHR ranges[KIT_MOST_GEOMETRIES];
} KitBuild;

/* Chains for KitCase.features. `next` may be null. */
void *kit_structure_features(void *next);
void *kit_query_features(void);

/* A mapped buffer that builds can read, with a copy of the data unless that is null. */
KitBuffer kit_build_input(VkDeviceSize size, const void *data);
/* The three corners of a triangle around the origin, which differs with the seed. */
void kit_triangle(float corners[9], unsigned seed);
/* Moved to (x, y) and scaled; its custom index is `number`. */
KitInstance kit_instance(KitStructure bottom, float x, float y, float scale, uint32_t number);

/* Each adds an opaque geometry, and returns its data for the caller to change. Triangles have no indices. */
VkAccelerationStructureGeometryTrianglesDataKHR *kit_add_triangles(KitBuild *build, VkDeviceAddress vertices,
                                                                   uint32_t count);
VkAccelerationStructureGeometryAabbsDataKHR *kit_add_boxes(KitBuild *build, VkDeviceAddress boxes, uint32_t count);
VkAccelerationStructureGeometryInstancesDataKHR *kit_add_instances(KitBuild *build, VkDeviceAddress instances,
                                                                   uint32_t count);

/* A structure that is yet to be built, with room and scratch for this build. */
KitStructure kit_structure(const KitBuild *build);
/* The same with another type, or with a size that is not 0. */
KitStructure kit_structure_as(const KitBuild *build, VkAccelerationStructureTypeKHR type, VkDeviceSize size);
void kit_structure_destroy(KitStructure structure);
/* With a source, it is an update. */
VkAccelerationStructureBuildGeometryInfoKHR kit_build_info(const KitBuild *build, VkAccelerationStructureKHR source,
                                                           KitStructure target);
/* A barrier follows each of these two. */
void kit_record_build(VkCommandBuffer commands, const KitBuild *build, VkAccelerationStructureKHR source,
                      KitStructure target);
void kit_record_copy(VkCommandBuffer commands, KitStructure source, KitStructure target,
                     VkCopyAccelerationStructureModeKHR mode);

/* These three wait for the build. The last two destroy their inputs afterwards. */
KitStructure kit_build(const KitBuild *build);
KitStructure kit_bottom_level(unsigned seed);
KitStructure kit_top_level(uint32_t count, const KitInstance *instances);
/* A triangle in each of three quarters of the square, and a box in the fourth. Instance N has N for its custom index
 * and for its offset in a shader binding table; the box is the last. */
KitStructure kit_scene(unsigned seed);

void kit_write_structure(VkDescriptorSet set, uint32_t binding, uint32_t element, VkAccelerationStructureKHR structure);
/* The layout of sets that have only a structure, at binding 0; and such a set. */
VkDescriptorSetLayout kit_structure_layout(void);
VkDescriptorSet kit_structure_set(VkAccelerationStructureKHR structure);
/* Draws what ray queries find in the set's structure. */
void kit_show_structure(VkCommandBuffer commands, int tile, VkDescriptorSet set);
