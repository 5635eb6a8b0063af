/* A device's queues, which the layer shares with the program. */
#pragma once

#include "capture/vulkan/objects/objects.h"
#include "common/wire/record.h"

#include <pthread.h>

enum { MOST_FAMILIES = 64 };

typedef struct LayerQueue {
    LayerObject object;
    /* Held around every call on the queue, so that the layer can use it from another thread than the program does. */
    pthread_mutex_t lock;
    uint32_t family;
    VkQueueFlags abilities; /* to draw and to compute */
    Writer held;            /* order.h */
    bool used;              /* something has been submitted to it */
} LayerQueue;

/* Tracks the queues of a new device, and chooses the one that can do the most. */
void queues_add(LayerDevice *device, const VkDeviceCreateInfo *info);
/* Null if the program has made none. */
LayerQueue *queues_of_family(const LayerDevice *device, uint32_t family);
/* Passes on a call on a queue, under the queue's lock. It lets go of objects_lock() first, and returns without it. */
void queues_forward_unlocked(const LayerCall *call, VkQueue queue, void *args);

Handler queues_wait_idle;
/* Only passes a call on: under the lock of its queue, if it is a call on one. */
Handler queues_forward;
