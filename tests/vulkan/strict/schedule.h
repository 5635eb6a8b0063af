/* Holds submitted work back until something waits for it, and then runs only that and what it depends on. Of several
 * queues that can go on, the one that was submitted to last goes first. Work must finish in finite time, so what
 * nothing waits for runs after STRICT_HOLD_MS.
 *
 * A thread for each device gives one command buffer at a time to the driver's one queue, and waits for it. */
#pragma once

#include "tests/vulkan/strict/base.h"

/* A binary semaphore is treated as a timeline that counts its signals. */
typedef struct Semaphore {
    bool timeline;
    uint64_t value;
    uint64_t signals; /* that have been submitted, if it is binary */
} Semaphore;

typedef struct Signals {
    uint32_t count;
    VkSemaphore *semaphores;
    uint64_t *values;
} Signals;

typedef struct Batch {
    struct Batch *next;
    Arena arena; /* of all that it points to */
    uint64_t number, deadline;
    Signals waits, signals;
    uint32_t command_count;
    VkCommandBuffer *commands;
    VkBindSparseInfo *binds; /* in place of commands, and with no semaphores */
    VkFence fence;
} Batch;

/* These two need no lock. */
void schedule_init(Device *device);
void schedule_finish(Device *device);

/* Takes an allocated batch, and gives the values of its binary semaphores. */
void schedule_add(Queue *queue, Batch *batch);

/* Each lets some work run, and returns whether any of that is still to finish. */
bool schedule_want_queue(Queue *queue);
bool schedule_want_fence(Device *device, VkFence fence);
bool schedule_want_signal(Device *device, VkSemaphore semaphore, uint64_t value);
/* Whether work that is wanted is running, or can. */
bool schedule_is_busy(Device *device);
/* Whether work that has not finished names this fence or semaphore. */
bool schedule_needs(Device *device, const void *handle);

/* Says whether a wait is over, and if not, wants the work that would end it. */
typedef bool Goal(Device *device, const void *data);
/* VK_SUCCESS, VK_TIMEOUT or VK_ERROR_DEVICE_LOST. Every command that can report a lost device calls this or
 * schedule_status() once. Both take the lock. */
VkResult schedule_wait(Device *device, Goal *goal, const void *data, uint64_t timeout);
VkResult schedule_status(Device *device);

/* Calls the driver, and needs no lock. */
VkResult schedule_present(Device *device, const VkPresentInfoKHR *info);
