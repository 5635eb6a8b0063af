/* Queues, and what orders work on them. All need objects_lock(). */
#pragma once

#include "capture/vulkan/objects.h"

#include <pthread.h>

typedef struct Queue {
    Object object;
    /* Held around every call on the queue, so that the layer can use it from another thread than the program does. */
    pthread_mutex_t lock;
    uint32_t family;
    bool used;
} Queue;

typedef struct Semaphore {
    Object object;
    bool timeline;
    bool signalled;             /* binary: a signal has been submitted, and no wait for it */
    bool from_acquire;          /* and the presentation engine gives it */
    uint64_t promised, awaited; /* timeline: the highest values that were submitted */
} Semaphore;

void sync_add_queues(Device *device, const VkDeviceCreateInfo *info);
/* Whether submitted work waits for something that the program has yet to do. */
bool sync_is_stalled(Device *device);
void sync_note_wait(Device *device, VkSemaphore handle, uint64_t value);
Semaphore *sync_note_signal(Device *device, VkSemaphore handle, uint64_t value);

/* Makes a call on a queue, giving up objects_lock() meanwhile and for good. */
void sync_forward_unlocked(const Invocation *call, VkQueue queue, void *args);
