/* What all modules of the strict layer share: its one lock, its table of objects, its devices and its complaints.
 * docs/development.md says what the layer does. It ends the process when memory is out or the driver fails it. */
#pragma once

#include "common/util/arena.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vk_layer.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define LEAST(a, b) ((a) < (b) ? (a) : (b))
#define MOST(a, b) ((a) > (b) ? (a) : (b))
#define MUST(call) ((call) == VK_SUCCESS ? (void)0 : base_abort("the driver failed: %s", #call))

// clang-format off
#define DESCRIPTOR_COMMANDS(X) \
    X(CmdBindDescriptorBuffersEXT) X(CmdResetEvent) X(CmdSetDescriptorBufferOffsetsEXT) X(CmdSetEvent) \
    X(CreateDescriptorSetLayout) X(CreateEvent) X(CreatePipelineLayout) X(DestroyDescriptorSetLayout) X(DestroyEvent) \
    X(DestroyPipelineLayout) X(GetDescriptorEXT) X(GetDescriptorSetLayoutBindingOffsetEXT) \
    X(GetDescriptorSetLayoutSizeEXT) X(ResetEvent) X(SetEvent)
#define DEVICE_COMMANDS(X) \
    DESCRIPTOR_COMMANDS(X) \
    X(AcquireNextImage2KHR) X(AcquireNextImageKHR) X(AllocateCommandBuffers) X(AllocateMemory) X(BeginCommandBuffer) \
    X(BindBufferMemory) X(BindBufferMemory2) X(BindImageMemory) X(BindImageMemory2) X(CmdBeginRenderPass) \
    X(CmdBeginRenderPass2) X(CmdBeginRendering) X(CmdBindPipeline) X(CmdBlitImage) X(CmdBlitImage2) \
    X(CmdClearColorImage) X(CmdClearDepthStencilImage) X(CmdCopyBuffer) X(CmdCopyBuffer2) X(CmdCopyBufferToImage) \
    X(CmdCopyBufferToImage2) X(CmdCopyImage) X(CmdCopyImage2) X(CmdCopyImageToBuffer) X(CmdCopyImageToBuffer2) \
    X(CmdCopyQueryPoolResults) X(CmdEndRenderPass) X(CmdEndRenderPass2) X(CmdEndRendering) X(CmdExecuteCommands) \
    X(CmdFillBuffer) X(CmdPipelineBarrier) X(CmdPipelineBarrier2) X(CmdResolveImage) X(CmdResolveImage2) \
    X(CmdUpdateBuffer) X(CmdWaitEvents) X(CmdWaitEvents2) X(CreateBuffer) X(CreateCommandPool) X(CreateFramebuffer) \
    X(CreateImage) X(CreateImageView) X(CreateRenderPass) X(CreateRenderPass2) X(CreateSemaphore) \
    X(CreateSwapchainKHR) X(DestroyBuffer) X(DestroyCommandPool) X(DestroyDevice) X(DestroyFence) \
    X(DestroyFramebuffer) X(DestroyImage) X(DestroyImageView) X(DestroyRenderPass) X(DestroySemaphore) \
    X(DestroySwapchainKHR) X(EndCommandBuffer) X(FreeCommandBuffers) X(FreeMemory) X(GetBufferMemoryRequirements) \
    X(GetBufferMemoryRequirements2) X(GetDeviceBufferMemoryRequirements) X(GetDeviceImageMemoryRequirements) \
    X(GetDeviceQueue) X(GetEventStatus) X(GetFenceFdKHR) X(GetImageMemoryRequirements) \
    X(GetImageMemoryRequirements2) X(GetMemoryFdPropertiesKHR) X(GetMemoryHostPointerPropertiesEXT) \
    X(GetImageSparseMemoryRequirements) \
    X(GetQueryPoolResults) X(GetSemaphoreFdKHR) X(GetSwapchainImagesKHR) X(MapMemory) \
    X(QueueBindSparse) X(QueuePresentKHR) X(QueueSubmit) X(QueueWaitIdle) X(ResetCommandBuffer) X(ResetCommandPool) \
    X(CmdSetRayTracingPipelineStackSizeKHR) X(CmdTraceRaysIndirectKHR) X(CmdTraceRaysKHR) \
    X(GetRayTracingShaderGroupHandlesKHR) X(GetRayTracingShaderGroupStackSizeKHR) \
    X(CmdBuildAccelerationStructuresKHR) X(CreateAccelerationStructureKHR) X(DestroyAccelerationStructureKHR) \
    X(GetAccelerationStructureBuildSizesKHR) \
    X(SetDebugUtilsObjectNameEXT) X(SignalSemaphore) X(WaitForFences)
// clang-format on

enum { FAMILY_GRAPHICS, FAMILY_COMPUTE, FAMILY_TRANSFER, FAMILY_COUNT };
enum { QUEUES_IN_FAMILY = 2, QUEUE_COUNT = FAMILY_COUNT * QUEUES_IN_FAMILY };

/* The program's VkQueue points at one of these. */
typedef struct Queue {
    void *loader_data;
    struct Device *device;
    uint32_t family;
    atomic_bool in_use;
    struct Batch *first, *last; /* held back or running */
    uint64_t wanted;            /* something waits for the batches up to this number */
} Queue;

typedef struct Device {
    VkDevice handle;
    PFN_vkGetDeviceProcAddr look_up;
    PFN_vkSetDeviceLoaderData set_loader_data;
    bool maintenance9; /* which makes transfers between families optional, and gives slices layouts of their own */
    bool lost;
    bool robust_buffers;
    VkEvent stopped, translated; /* descriptors.h */
    Queue queues[QUEUE_COUNT];
    struct Schedule *schedule;
    struct Poison *poison;
    /* The driver's functions. */
#define X(name) PFN_vk##name name;
    DEVICE_COMMANDS(X)
#undef X
} Device;

/* A module lists the commands that it stands in for, by their core names, and ends the list with a null name. */
typedef struct Entry {
    const char *name;
    PFN_vkVoidFunction function;
} Entry;

#define ENTRY(name, function)                                                                                          \
    {                                                                                                                  \
        "vk" #name, (PFN_vkVoidFunction)(1 ? (function) : (PFN_vk##name)NULL)                                          \
    }

/* The lock guards all that the layer keeps. A function needs it unless its header says otherwise. */
void base_lock(void);
void base_unlock(void);
/* Lets go of the lock until base_wake() is called, or base_now() reaches the deadline. */
void base_sleep(uint64_t deadline);
void base_wake(void);

/* The layer's record of each of the driver's handles. Null if there is none. */
void *base_find(const void *handle);
void *base_remove(const void *handle);
void base_put(const void *handle, void *record);
/* Puts a zeroed record there, for the caller to free. */
void *base_add(const void *handle, size_t size);

/* The rest need no lock. */

/* The record of the device or instance of a dispatchable handle. It takes the lock. */
void *base_owner(const void *dispatchable);
/* Removes and frees a record that owns nothing. It takes the lock. */
void base_forget(const void *handle);
/* Zeroed. */
void *base_allocate(size_t size);
/* A copy of the bytes, or zeros for null. */
void *base_copy(Arena *arena, const void *bytes, size_t size);
/* In nanoseconds. */
uint64_t base_now(void);
/* A number from the environment. */
uint64_t base_setting(const char *name, uint64_t otherwise);
void *base_in_chain(const void *chain, VkStructureType type);

/* Prints "strict: [ STRICT-id ] ..." on standard error. */
void base_complain(const char *id, const char *format, ...) __attribute__((format(printf, 2, 3)));
_Noreturn void base_abort(const char *format, ...) __attribute__((format(printf, 1, 2)));
