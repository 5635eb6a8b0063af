/* The kinds of memory of a discrete GPU, all made of lavapipe's one kind. New memory holds garbage. */
#pragma once

#include "tests/vulkan/strict/base.h"

enum {
    MEMORY_VIDEO,        /* cannot be mapped */
    MEMORY_UNCACHED,     /* system memory, write-combined */
    MEMORY_NOT_COHERENT, /* cached; the host has a copy of its own */
    MEMORY_VIDEO_MAPPED, /* uncached too */
    MEMORY_CACHED,
    MEMORY_LAZY, /* for transient attachments alone, as a GPU that renders in tiles has */
    MEMORY_TYPE_COUNT,
};
enum { MEMORY_ATOM = 256 };

typedef struct Memory {
    Device *device;
    VkDeviceMemory handle;
    VkDeviceSize size;
    uint32_t type;
    bool mapped;
    bool can_alias;       /* it is neither dedicated nor shared with another process */
    uint8_t *bytes;       /* as the device has them */
    uint8_t *host;        /* as a map shows them */
    bool own_pages;       /* the layer mapped `bytes`, and the driver imported them */
    uint8_t *host_before; /* if not coherent: `host` before the writes that are yet to be flushed */
    uint8_t *seen;        /* if not coherent: `bytes` when they were last looked at */
    struct Memory *next_not_coherent;
    struct Memory *next, **link; /* among all */
    struct Resource *resources;  /* that are bound to it */
    VkBuffer whole;              /* made when it is first needed */
} Memory;

extern const VkPhysicalDeviceMemoryProperties memory_properties;
extern const Entry memory_entries[];

/* For vkFreeMemory, once no resource points at the record. */
void memory_free(Memory *memory, const VkAllocationCallbacks *allocator);
/* Memory of the driver's that the program knows nothing of, with each word set to this. Needs no lock. */
VkDeviceMemory memory_allocate_hidden(Device *device, VkDeviceSize size, uint32_t word);
/* A buffer of the driver's over the start of some memory. Needs no lock. */
VkBuffer memory_cover(Device *device, VkDeviceMemory memory, VkDeviceSize size);
/* How far the allocation that has this device address goes on; without end if it is in none. */
VkDeviceSize memory_bytes_from(VkDeviceAddress address);
/* Call after the device has run commands. What they wrote is garbage to the host until it is invalidated. */
void memory_note_device_writes(const Device *device);

#define MEMORY_GARBAGE 0xcdcdcdcdU
