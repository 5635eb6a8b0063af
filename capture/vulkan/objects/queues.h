/* A device's queues, which the layer shares with the program. */
#pragma once

#include "capture/vulkan/objects/objects.h"

#include <pthread.h>

typedef struct LayerQueue {
    LayerObject object;
    /* Held around every call on the queue, so that the layer can use it from another thread than the program does. */
    pthread_mutex_t lock;
    uint32_t family;
    bool used; /* something has been submitted to it */
} LayerQueue;

/* Tracks the queues of a new device, and chooses the one that the layer reads back on. */
void queues_add(LayerDevice *device, const VkDeviceCreateInfo *info);
/* Passes on a call on a queue, under the queue's lock. It lets go of objects_lock() first, and returns without it. */
void queues_forward_unlocked(const LayerCall *call, VkQueue queue, void *args);

Handler queues_wait_idle;
