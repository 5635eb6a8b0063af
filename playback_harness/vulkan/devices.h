/* The devices that src/ has made, each with its one queue and a command buffer for the harness's own work. */
#pragma once

#include "vulkan/commands.h"

typedef struct HarnessDevice {
    struct HarnessDevice *next;
    VkDevice handle;
    VkPhysicalDevice physical;
    VkPhysicalDeviceMemoryProperties memory;
    uint32_t family;
    VkQueue queue;
    VkQueue sparse_queue; /* the same, or else another that binds sparse memory; null if there is none */
    VkCommandPool pool;
    VkCommandBuffer own_commands;
    bool has_robust_buffers; /* robustBufferAccess is enabled */
} HarnessDevice;

extern HarnessDevice *devices;
/* Takes a device that has its first five members set, and keeps it for good. */
void devices_add(HarnessDevice *device);
/* Ends the replay if there is no such device. */
HarnessDevice *devices_find(VkDevice handle);
/* Work of the harness's own, ordered after all that was submitted. devices_end_commands() submits it and waits. */
VkCommandBuffer devices_begin_commands(HarnessDevice *device);
void devices_end_commands(HarnessDevice *device);
