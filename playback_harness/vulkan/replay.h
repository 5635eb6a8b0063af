/* What the code in src/ may use: every Vulkan command, and the few calls below that keep a frame portable. */
#pragma once

#include "harness.h"

#ifdef FRAME2C_READER
#include <vulkan/vulkan_core.h>
#else
#include "vulkan/pointers.h"
#endif

/* Devices and queues */

/* Takes the captured physical device if it is there, and enables those of the extensions and features that it has. It
 * names any that it lacks. */
VkDevice create_device(uint32_t major, uint32_t minor, const VkDeviceCreateInfo *info);
/* Stops with a message unless the device has one of these, parted by spaces. */
void require_extension(VkDevice device, const char *names);
/* One queue that can draw, compute and copy stands for all of the program's. */
VkQueue get_queue(VkDevice device);
/* A primary command buffer, which vkBeginCommandBuffer resets. */
VkCommandBuffer allocate_command_buffer(VkDevice device);
/* A set from a pool that fits it. The count is that of the layout's variable binding, if it has one. */
VkDescriptorSet allocate_descriptor_set(VkDescriptorSetLayout layout, uint32_t variable_count);
void free_descriptor_set(VkDescriptorSet set);
/* Stores the write's one descriptor in `count` elements of its binding. */
void repeat_descriptor(VkDevice device, uint32_t count, const VkWriteDescriptorSet *write);

/* Descriptor buffers. The harness has its own, and lays each set out there as this device wants it. */

/* Room for a set whose layout is made for descriptor buffers; or for a copy of such a set. free_descriptor_set() and
 * repeat_descriptor() take one too, but no Vulkan command does. Place it before its command buffer is begun. */
VkDescriptorSet place_descriptor_set(VkDescriptorSetLayout layout, uint32_t variable_count);
VkDescriptorSet duplicate_descriptor_set(VkDescriptorSet original);
/* As vkUpdateDescriptorSets, for such sets, and at once. Each write stays within its binding. */
void write_descriptors(VkDevice device, uint32_t count, const VkWriteDescriptorSet *writes);
#ifdef VK_EXT_descriptor_buffer
/* The arguments of vkCmdBindDescriptorBuffersEXT, and then those of vkCmdSetDescriptorBufferOffsetsEXT. */
uint32_t descriptor_buffer_count(VkDevice device);
const VkDescriptorBufferBindingInfoEXT *descriptor_buffers(VkDevice device);
uint32_t placed_buffer(VkDescriptorSet set);
VkDeviceSize placed_offset(VkDescriptorSet set);
#endif

/* Shader objects and generated commands */

/* Makes shaders that are linked, in one vkCreateShadersEXT. linked_shader() hands one of them over, for
 * vkDestroyShaderEXT to destroy, and free_linked_shaders() destroys the rest. */
typedef struct LinkedShaders_T *LinkedShaders;
#ifdef VK_EXT_shader_object
LinkedShaders link_shaders(VkDevice device, uint32_t count, const VkShaderCreateInfoEXT *infos);
VkShaderEXT linked_shader(VkDevice device, LinkedShaders linked, VkShaderStageFlagBits stage);
void free_linked_shaders(LinkedShaders linked);
#endif
/* vkCmdExecuteGeneratedCommandsEXT with no preprocessAddress is given a buffer of the size that this device needs. */

/* Memory */

/* Gives the resource memory of its own, of the size that this device asks for and the type that is nearest to
 * these properties. It goes with the resource. */
void bind_buffer_memory(VkBuffer buffer, VkMemoryPropertyFlags properties);
void bind_image_memory(VkImage image, VkMemoryPropertyFlags properties);

/* One allocation for resources that overlap. It lasts as long as the replay. An optimally tiled image that this
 * device cannot put there gets other memory. */
typedef struct SharedMemory_T *SharedMemory;
SharedMemory create_shared_memory(VkDeviceSize size, VkMemoryPropertyFlags properties);
void bind_buffer_at(VkBuffer buffer, SharedMemory memory, VkDeviceSize offset);
void bind_image_at(VkImage image, SharedMemory memory, VkDeviceSize offset);

/* Writes through a map, at once: the memory must be host-visible. The image is linear, and its rows have no padding. */
void write_buffer(VkBuffer buffer, VkDeviceSize offset, size_t size, const void *data);
void write_image(VkImage image, uint32_t level, uint32_t layer, uint32_t rows, size_t size, const void *data);
void write_image_plane(VkImage image, VkImageAspectFlagBits aspect, uint32_t level, uint32_t layer, uint32_t rows,
                       size_t size, const void *data);

VkDeviceAddress address_of(VkBuffer buffer, VkDeviceSize offset);
/* Says what address the project's data has for this buffer. relocated() gives a copy of the data, in scratch(), in
 * which every aligned 64-bit word that pointed into such a buffer, or to its end, points to where the buffer is now. */
void map_address(VkBuffer buffer, VkDeviceAddress captured);
const void *relocated(size_t size, const void *data);
/* The same for a 64-bit word at any multiple of 4 bytes. */
const void *relocated_packed(size_t size, const void *data);

/* Sparse resources. These wait for the device. With a null `memory`, the pages get memory of their own. */

void bind_buffer_pages(VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size, SharedMemory memory,
                       VkDeviceSize memory_offset);
void unbind_buffer_pages(VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size);
void unbind_buffer(VkBuffer buffer);
/* The structure's own `memory` is not used. */
void bind_image_tiles(VkImage image, const VkSparseImageMemoryBind *tiles, SharedMemory memory);
void unbind_image_tiles(VkImage image, const VkSparseImageMemoryBind *tiles);
/* That level of one layer, and all smaller ones. */
void bind_image_levels(VkImage image, const VkImageSubresource *first);
void unbind_image_levels(VkImage image, const VkImageSubresource *first);
void bind_whole_image(VkImage image);
void unbind_image(VkImage image);

/* Contents and state. These wait for the device. */

/* The data, and then zeros to the end of the buffer. */
void upload_buffer(VkBuffer buffer, size_t size, const void *data);
/* Leaves the rest of the buffer as it is. */
void upload_buffer_range(VkBuffer buffer, VkDeviceSize offset, size_t size, const void *data);
/* All layers of one level, with no padding. A multisampled image takes all of sample 0, then all of sample 1, and its
 * depth as floats. */
void upload_image(VkImage image, VkImageAspectFlagBits aspect, uint32_t level, size_t size, const void *data);
/* A part of a single-sampled image, which keeps its layout. */
void upload_image_region(VkImage image, const VkBufferImageCopy *region, size_t size, const void *data);
/* From whatever layout it is in, keeping the contents. */
void set_image_layout(VkImage image, VkImageLayout layout);
void set_range_layout(VkImage image, const VkImageSubresourceRange *range, VkImageLayout layout);
void reset_queries(VkDevice device, VkQueryPool pool, uint32_t count);
void wait_for_event(VkDevice device, VkEvent event);
void wait_for_devices(void);

/* Stands for a signal from before the frame. */
void signal_semaphore(VkDevice device, VkSemaphore semaphore);
/* Stands for the signal that a present gives a fence. */
void signal_fence(VkDevice device, VkFence fence);

/* Shader binding tables, which the harness lays out for this device */

/* It has `count` null records, each with room for `data_size` bytes after its handle. */
typedef struct ShaderTable_T *ShaderTable;
ShaderTable create_shader_table(VkPipeline pipeline, uint32_t count, size_t data_size);
void destroy_shader_table(ShaderTable table);
/* The group is an index into the pipeline's pGroups, which go on with those of its libraries. It writes at once. */
void set_shader_record(ShaderTable table, uint32_t index, uint32_t group, size_t size, const void *data);
/* The same for the first `count` records, which take equal parts of the data. VK_SHADER_UNUSED_KHR sets no group. */
void set_shader_records(ShaderTable table, uint32_t count, const uint32_t *groups, size_t size, const void *data);
/* For a trace: all the records, or with NULL none; and the first record for every index. */
const VkStridedDeviceAddressRegionKHR *region_of(ShaderTable table);
const VkStridedDeviceAddressRegionKHR *repeated_record_of(ShaderTable table);
/* Records commands that put these into the VkTraceRaysIndirectCommand2KHR of a generated trace. */
void write_trace_regions(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset,
                         const VkStridedDeviceAddressRegionKHR *raygen, const VkStridedDeviceAddressRegionKHR *miss,
                         const VkStridedDeviceAddressRegionKHR *hit, const VkStridedDeviceAddressRegionKHR *callable);
/* What this device needs for the pipeline's depth of recursion, and so many callable shaders within each other. */
uint32_t stack_size_for(VkPipeline pipeline, uint32_t callable_depth);

/* Acceleration structures. The harness gives each the storage that this device needs, which goes with the structure,
 * and gives scratch to any build whose scratchData is 0. */

/* The most that a build may have of one geometry. The last four members are for triangles. */
typedef struct GeometryRoom {
    VkGeometryTypeKHR geometryType;
    VkGeometryFlagsKHR flags;
    uint32_t primitiveCount;
    VkFormat vertexFormat;
    uint32_t maxVertex;
    VkIndexType indexType;
    VkBool32 hasTransform;
} GeometryRoom;

typedef struct StructureRoom {
    VkAccelerationStructureTypeKHR type;
    VkBuildAccelerationStructureFlagsKHR flags;
    uint32_t geometryCount;
    const GeometryRoom *pGeometries;
} StructureRoom;

/* A VkAccelerationStructureInstanceKHR that names its structure. With a null one it is inactive. */
typedef struct StructureInstance {
    float transform[12]; /* three rows of four */
    uint32_t customIndex, mask, recordOffset;
    VkGeometryInstanceFlagsKHR flags;
    VkAccelerationStructureKHR structure;
} StructureInstance;

/* A structure that has room for any one of these builds, or for a copy of one. */
VkAccelerationStructureKHR create_structure(VkDevice device, VkAccelerationStructureTypeKHR type, uint32_t room_count,
                                            const StructureRoom *rooms);
/* These two wait for the device. The second builds into a new structure of just the right size. */
void build_structure(VkDevice device, const VkAccelerationStructureBuildGeometryInfoKHR *info,
                     const VkAccelerationStructureBuildRangeInfoKHR *ranges);
VkAccelerationStructureKHR build_new_structure(VkDevice device, const VkAccelerationStructureBuildGeometryInfoKHR *info,
                                               const VkAccelerationStructureBuildRangeInfoKHR *ranges);
/* A bottom level in which rays find nothing. It stands for one that the program had destroyed. */
VkAccelerationStructureKHR empty_structure(VkDevice device);

/* These three give an input to the next build, and it lasts until that has run. The first returns an address that has
 * the data `offset` bytes after it. */
VkDeviceAddress build_input(VkDevice device, VkDeviceSize offset, size_t size, const void *data);
VkDeviceAddress instance_list(VkDevice device, uint32_t count, const StructureInstance *instances);
/* The data is an array of VkAccelerationStructureInstanceKHR whose references count into `structures`, from 1. */
VkDeviceAddress stored_instances(VkDevice device, size_t size, const void *data, uint32_t count,
                                 const VkAccelerationStructureKHR *structures);

/* As address_of() and map_address(). The null handle has the address 0. */
VkDeviceAddress structure_address(VkAccelerationStructureKHR structure);
void map_structure_address(VkAccelerationStructureKHR structure, VkDeviceAddress captured);

/* What a frame shows. An ordinary image stands in for each of the swapchain's, and is presented from
 * VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL. */

void acquire_image(VkImage image, VkSemaphore semaphore, VkFence fence);
void present(VkImage image, uint32_t wait_count, const VkSemaphore *waits);
/* What --check compares, for a frame that presents nothing: a buffer, or the `size` bytes of an image's first level.
 * Any other part of either goes by its name and a suffix; of a multisampled image, one layer. */
#ifdef FRAME2C_READER
void check_buffer(VkBuffer buffer);
void check_buffer_range(VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size);
void check_image(VkImage image, size_t size);
void check_image_part(VkImage image, const char *suffix, const VkImageSubresourceLayers *part);
#else
#define check_buffer(buffer) check_named_buffer(#buffer, buffer)
#define check_buffer_range(buffer, offset, size) check_named_buffer_range(#buffer ".at" #offset, buffer, offset, size)
#define check_image(image, size) check_named_image(#image, image, size)
#define check_image_part(image, suffix, ...) check_named_image_part(#image suffix, image, __VA_ARGS__)
#endif
void check_named_buffer(const char *name, VkBuffer buffer);
void check_named_buffer_range(const char *name, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size);
void check_named_image(const char *name, VkImage image, size_t size);
void check_named_image_part(const char *name, VkImage image, const VkImageSubresourceLayers *part);

#define EVENT(call, buffer, ...) HARNESS_EVENT(#call, buffer, call(buffer, __VA_ARGS__))

/* A submission tells the harness where it stands, for the message about a lost device. */
void harness_note_submission(VkQueue queue, const char *file, int line);
#define SUBMISSION(call, queue, ...) (harness_note_submission(queue, __FILE__, __LINE__), call(queue, __VA_ARGS__))

#if !defined(FRAME2C_READER) && !defined(HARNESS_ITSELF)
#include "events.h"
#define vkQueueSubmit(...) SUBMISSION(vkQueueSubmit, __VA_ARGS__)
#define vkQueueSubmit2(...) SUBMISSION(vkQueueSubmit2, __VA_ARGS__)
#define vkQueueSubmit2KHR(...) SUBMISSION(vkQueueSubmit2KHR, __VA_ARGS__)
#endif
