/* Each instance and device, and the functions of the next layer down. Any thread may call these; none takes a lock. */
#pragma once

#include "capture/vulkan/base/handles.h"
#include "capture/vulkan/base/intervals.h"
#include "common/model/vulkan_model.h"
#include "common/util/map.h"

#include <stdatomic.h>
#include <vulkan/vk_layer.h>

/* What the program says of itself, or of its engine. Drivers choose workarounds by it. */
typedef struct LayerProduct {
    char name[128];
    uint32_t version;
} LayerProduct;

typedef struct LayerInstance {
    VkInstance handle;
    uint32_t version;
    LayerProduct application, engine;
    bool wanted;  /* if not, the layer only passes its calls on */
    bool limited; /* it is offered only what can be replayed */
    /* Once the instance is made, the loader answers this with the top of the chain. So `next` is filled at once, and
     * later this serves only to pass the loader's own questions on. */
    PFN_vkGetInstanceProcAddr look_up;
    PFN_vkVoidFunction create_xlib_surface, create_xcb_surface, create_wayland_surface;
    PFN_vkVoidFunction next[];
} LayerInstance;

typedef enum DeviceLoss { LOSS_NONE, LOSS_MET, LOSS_REPORTED } DeviceLoss;

struct LayerResource;

typedef struct LayerDevice {
    VkDevice handle;
    VkPhysicalDevice physical;
    LayerInstance *instance;
    PFN_vkGetDeviceProcAddr look_up;
    PFN_vkSetDeviceLoaderData set_loader_data;
    _Atomic DeviceLoss loss;
    PFN_vkVoidFunction map_memory2, unmap_memory2;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceMemoryProperties memory;
    bool has_several_families;
    _Atomic bool has_images_under_buffers; /* aliases.h */
    _Atomic(struct Catalog *) catalog;     /* descriptors/catalog.h */

    /* The rest is under objects_lock(). */
    struct LayerObject *object;
    bool has_images_with_locations; /* commands/sample_locations.h */
    Handles *objects;               /* for each class, from handle to LayerObject */
    struct LayerQueue *queue;       /* the one that can do the most */
    struct LayerQueue *submitter;   /* of the latest submission */
    size_t held_steps;              /* order.h */
    Map awaited_semaphores;         /* by id, those with a wait beyond their last signal (sync.h) */
    size_t awaited_events;
    struct LayerTransfer *transfer;
    bool has_swapchain;
    bool busy;           /* in a capture: work was submitted that the layer has not waited for */
    bool stalled;        /* in a capture: the submission being recorded, or an earlier one, waits for the program */
    Intervals addresses; /* the buffers whose addresses the program has */
    Range new_addresses; /* around those of the buffers that the frame has made */
    /* In a capture: the program's submissions before any loss, and how many of them the layer has seen finish. */
    uint32_t submissions, finished;
    /* In a capture: told of each range of a buffer that contents/ has reached. May be null. */
    void (*on_reach)(struct LayerResource *buffer, Range range, unsigned use);

    PFN_vkVoidFunction next[];
} LayerDevice;

/* The next layer's function, of an instance or a device. A core name also finds the extension's. */
#define NEXT(owner, command) ((PFN_##command)(owner)->next[CMD_##command])
#define COMMAND(index) (&vulkan_api.commands[index])

/* One call of the program's. `args` is the command's NAME_args, which has the same layout under every alias. */
typedef struct LayerCall {
    uint32_t command;
    LayerDevice *device;
    void *args;
    void (*forward)(PFN_vkVoidFunction next, void *args);
    uint32_t subject_class; /* the CLASS_name of its second parameter, if that is a handle */
} LayerCall;

/* Stands in for a command that goes into no command buffer, as `hook=` in capture.rules says. It is called with no lock
 * held, passes the call on, and leaves the result in the arguments. */
typedef void Handler(const LayerCall *call);

/* Calls the next layer with these arguments, and stores its result in them. */
static inline void dispatch_forward(const LayerCall *call, void *args)
{
    call->forward(call->device->next[call->command], args);
}

/* For the result of any call that can meet a lost device. Returns it. */
static inline VkResult dispatch_note_result(LayerDevice *device, VkResult result)
{
    if (result == VK_ERROR_DEVICE_LOST)
        atomic_compare_exchange_strong(&device->loss, &(DeviceLoss){LOSS_NONE}, LOSS_MET);
    return result;
}

/* The command under its core name. */
static inline uint32_t dispatch_canonical(uint32_t command)
{
    return model_index(&vulkan_api, COMMAND(command)->canonical);
}

/* Whether the command is the driver's, and is called on a device, a queue or a command buffer. */
static inline bool dispatch_is_of_device(const Command *command)
{
    const Type *first = command->parameter_count ? command->arguments.fields[0].type : NULL;
    return !(command->traits & TRAIT_pseudo) &&
           (first == &vulkan_api.types[TYPE_VkDevice] || first == &vulkan_api.types[TYPE_VkQueue] ||
            first == &vulkan_api.types[TYPE_VkCommandBuffer]);
}

/* Each is zeroed, or null if memory is out. dispatch_free() takes either kind, or null. */
LayerInstance *dispatch_new_instance(void);
LayerDevice *dispatch_new_device(void);
void dispatch_free(void *owner);
/* Between these, the instance or device is found by its handle and by those of its children. False if too many are. */
bool dispatch_add_instance(LayerInstance *instance);
bool dispatch_add_device(LayerDevice *device);
void dispatch_remove_instance(const LayerInstance *instance);
void dispatch_remove_device(const LayerDevice *device);

enum { DISPATCH_MOST_ALIVE = 1024 };

/* From the loader's key for a handle to its owner, which is an instance or a device. The key is kept beside the owner,
 * so that a search never reads an owner that another thread is freeing. */
typedef struct DispatchTable {
    struct {
        _Atomic(void *) key, owner;
    } slots[DISPATCH_MOST_ALIVE];
} DispatchTable;

extern DispatchTable dispatch_devices;

static inline void *dispatch_find(DispatchTable *table, const void *handle)
{
    const void *key = *(void *const *)handle;
    for (size_t i = 0; i < DISPATCH_MOST_ALIVE; i++)
        if (atomic_load_explicit(&table->slots[i].key, memory_order_acquire) == key)
            return table->slots[i].owner;
    return NULL;
}

/* From any dispatchable handle. */
static inline LayerDevice *dispatch_device(const void *handle)
{
    return dispatch_find(&dispatch_devices, handle);
}

LayerInstance *dispatch_instance(const void *handle);
/* Visits the devices that are captured, from a cursor of 0 to null. Needs objects_lock(). */
LayerDevice *dispatch_next_device(size_t *cursor);
