/* The layer's place in the loader's chains: instances, devices, and the functions of the next layer down. */
#pragma once

#include "common/model/vulkan_model.h"
#include "common/util/arena.h"
#include "common/util/map.h"

#include <vulkan/vk_layer.h>

typedef struct Instance {
    VkInstance handle;
    uint32_t version;
    bool wanted; /* if not, the layer only passes its calls on */
    /* Once the instance is made, the loader answers this with the top of the chain: ask only for the loader. */
    PFN_vkGetInstanceProcAddr look_up;
    PFN_vkVoidFunction create_xlib_surface, create_xcb_surface, create_wayland_surface;
    PFN_vkVoidFunction next[];
} Instance;

typedef struct Device {
    VkDevice handle;
    VkPhysicalDevice physical;
    Instance *instance;
    PFN_vkGetDeviceProcAddr look_up;
    PFN_vkSetDeviceLoaderData adopt;
    PFN_vkVoidFunction map_memory2, unmap_memory2;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceMemoryProperties memory;

    /* The rest is under objects_lock(). */
    struct Object *object;
    Map *objects;        /* for each class, from handle to Object */
    struct Queue *queue; /* the one that the layer reads back on */
    struct Transfer *transfer;
    bool has_swapchain;
    bool busy; /* in a capture: work was submitted that the layer has not waited for */

    PFN_vkVoidFunction next[];
} Device;

/* The next layer's function, of an Instance or a Device. A core name also finds the extension's. */
#define NEXT(owner, command) ((PFN_##command)(owner)->next[CMD_##command])
#define COMMAND(index) (&vulkan_api.commands[index])

/* One call of the program's. `args` is the command's NAME_args, which has the same layout under every alias. */
typedef struct Invocation {
    uint32_t command;
    Device *device;
    void *args;
    void (*forward)(PFN_vkVoidFunction next, void *args);
} Invocation;

typedef void Handler(const Invocation *call);

/* Calls the next layer with these arguments, and stores its result in them. */
static inline void invocation_forward(const Invocation *call, void *args)
{
    call->forward(call->device->next[call->command], args);
}

/* The command under its core name. */
static inline uint32_t layer_canonical(uint32_t command)
{
    return model_index(&vulkan_api, COMMAND(command)->canonical);
}

/* From any dispatchable handle. These take no lock. */
Device *layer_device(const void *handle);
Instance *layer_instance(const void *handle);
/* Visits the wanted devices, from a cursor of 0 to null. Under objects_lock(). */
Device *layer_next_device(size_t *cursor);

/* Generated: the hook for each command, or null. */
extern const PFN_vkVoidFunction vulkan_hooks[];

const void *chain_find(const void *chain, VkStructureType type);
/* Makes one structure of a chain writable, by copying it and those before it. Null if it is not there. */
void *chain_edit(Arena *arena, const void **chain, VkStructureType type);
