#include "tests/vulkan/strict/schedule.h"

#include "tests/vulkan/strict/descriptors.h"
#include "tests/vulkan/strict/recording.h"
#include "tests/vulkan/strict/uncached.h"

#include <signal.h>

#define EACH_QUEUE(queue, device)                                                                                      \
    for (Queue * (queue) = (device)->queues; (queue) < (device)->queues + QUEUE_COUNT; (queue)++)

/* The driver itself signals some fences, such as a present's, so a wait also looks again after a while. */
enum { MILLISECOND = 1000000, LOOK_AGAIN = 20 * MILLISECOND };

typedef struct Schedule {
    pthread_t thread;
    VkQueue queue;
    pthread_mutex_t queue_lock; /* taken before the layer's lock */
    uint64_t batches;
    bool running, stopping;
} Schedule;

void schedule_add(Queue *queue, Batch *batch)
{
    for (uint32_t i = 0; i < batch->waits.count; i++) {
        const Semaphore *semaphore = base_find(batch->waits.semaphores[i]);
        if (!semaphore->timeline)
            batch->waits.values[i] = semaphore->signals;
    }
    for (uint32_t i = 0; i < batch->signals.count; i++) {
        Semaphore *semaphore = base_find(batch->signals.semaphores[i]);
        if (!semaphore->timeline)
            batch->signals.values[i] = ++semaphore->signals;
    }
    for (uint32_t i = 0; i < batch->command_count; i++) {
        Recording *recording = base_find(batch->commands[i]);
        if (recording->family != queue->family)
            base_abort("a command buffer of family %u is submitted to family %u", recording->family, queue->family);
        recording->pending++;
    }
    batch->number = ++queue->device->schedule->batches;
    batch->deadline = base_now() + base_setting("STRICT_HOLD_MS", 200) * MILLISECOND;
    *(queue->first ? &queue->last->next : &queue->first) = batch;
    queue->last = batch;
    base_wake();
}

static bool want(Queue *queue, const Batch *batch)
{
    if (batch && batch->number > queue->wanted) {
        queue->wanted = batch->number;
        base_wake();
    }
    return batch;
}

bool schedule_want_queue(Queue *queue)
{
    return want(queue, queue->first ? queue->last : NULL);
}

bool schedule_want_fence(Device *device, VkFence fence)
{
    EACH_QUEUE (queue, device) {
        for (const Batch *batch = queue->first; batch; batch = batch->next)
            if (batch->fence == fence)
                return want(queue, batch);
    }
    return false;
}

/* Wants the lowest signal that is enough. */
bool schedule_want_signal(Device *device, VkSemaphore semaphore, uint64_t value)
{
    Queue *its_queue = NULL;
    const Batch *best = NULL;
    uint64_t lowest = UINT64_MAX;
    EACH_QUEUE (queue, device) {
        for (const Batch *batch = queue->first; batch; batch = batch->next) {
            for (uint32_t i = 0; i < batch->signals.count; i++) {
                uint64_t given = batch->signals.values[i];
                if (batch->signals.semaphores[i] == semaphore && given >= value && given <= lowest) {
                    its_queue = queue;
                    best = batch;
                    lowest = given;
                }
            }
        }
    }
    return want(its_queue, best);
}

static bool names(Signals signals, const void *handle)
{
    for (uint32_t i = 0; i < signals.count; i++)
        if (signals.semaphores[i] == handle)
            return true;
    return false;
}

bool schedule_needs(Device *device, const void *handle)
{
    EACH_QUEUE (queue, device) {
        for (const Batch *batch = queue->first; batch && handle && !device->lost; batch = batch->next)
            if (batch->fence == handle || names(batch->waits, handle) || names(batch->signals, handle))
                return true;
    }
    return false;
}

/* If it is not, what it waits for is wanted. */
static bool is_ready(Device *device, const Batch *batch)
{
    bool ready = true;
    for (uint32_t i = 0; i < batch->waits.count; i++) {
        if (((Semaphore *)base_find(batch->waits.semaphores[i]))->value < batch->waits.values[i]) {
            schedule_want_signal(device, batch->waits.semaphores[i], batch->waits.values[i]);
            ready = false;
        }
    }
    return ready;
}

static Queue *choose_queue(Device *device)
{
    Queue *chosen = NULL;
    /* Each round may want one more queue. */
    for (int round = 0; round < QUEUE_COUNT && !chosen && !device->lost; round++) {
        EACH_QUEUE (queue, device) {
            const Batch *batch = queue->first;
            if (batch && batch->number <= queue->wanted && is_ready(device, batch) &&
                (!chosen || batch->number > chosen->first->number))
                chosen = queue;
        }
    }
    return chosen;
}

bool schedule_is_busy(Device *device)
{
    return device->schedule->running || choose_queue(device);
}

/* Returns when the next batch will be overdue. */
static uint64_t want_overdue(Device *device)
{
    uint64_t now = base_now(), next = UINT64_MAX;
    EACH_QUEUE (queue, device) {
        const Batch *batch = queue->first;
        if (batch && batch->deadline <= now)
            want(queue, batch);
        else if (batch)
            next = LEAST(next, batch->deadline);
    }
    return next;
}

static void run_commands(Device *device, VkCommandBuffer handle)
{
    Recording *recording = base_find(handle);
    recording->pending--;
    device->lost |= !recording_apply(recording);
    poison_seal(device);
    if (!device->lost) {
        VkSubmitInfo info = {
            .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &handle};
        base_unlock();
        MUST(device->QueueSubmit(device->schedule->queue, 1, &info, VK_NULL_HANDLE));
        base_lock();
        descriptors_serve(recording);
        base_unlock();
        MUST(device->QueueWaitIdle(device->schedule->queue));
        base_lock();
    }
    poison_empty(device);
    memory_note_device_writes(device);
}

/* The lock is kept, so that the program sees the driver's signals and the layer's at once. */
static void give_signals(Device *device, Batch *batch)
{
    const Signals *waits = &batch->waits, *signals = &batch->signals;
    VkPipelineStageFlags *stages = base_copy(&batch->arena, NULL, waits->count * sizeof *stages);
    for (uint32_t i = 0; i < waits->count; i++)
        stages[i] = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    VkTimelineSemaphoreSubmitInfo values = {VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                            NULL,
                                            waits->count,
                                            waits->values,
                                            signals->count,
                                            signals->values};
    VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                         .pNext = &values,
                         .waitSemaphoreCount = waits->count,
                         .pWaitSemaphores = waits->semaphores,
                         .pWaitDstStageMask = stages,
                         .signalSemaphoreCount = signals->count,
                         .pSignalSemaphores = signals->semaphores};
    if (batch->binds)
        MUST(device->QueueBindSparse(device->schedule->queue, 1, batch->binds, VK_NULL_HANDLE));
    MUST(device->QueueSubmit(device->schedule->queue, 1, &info, batch->fence));
    MUST(device->QueueWaitIdle(device->schedule->queue));
    for (uint32_t i = 0; i < signals->count; i++) {
        Semaphore *semaphore = base_find(signals->semaphores[i]);
        semaphore->value = MOST(semaphore->value, signals->values[i]);
    }
}

static void drop_first(Queue *queue)
{
    Batch *batch = queue->first;
    queue->first = batch->next;
    arena_finish(&batch->arena);
    free(batch);
}

static void run_first(Queue *queue)
{
    Device *device = queue->device;
    Schedule *schedule = device->schedule;
    Batch *batch = queue->first;
    schedule->running = true;
    base_unlock();
    pthread_mutex_lock(&schedule->queue_lock);
    base_lock();
    for (uint32_t i = 0; i < batch->command_count && !device->lost; i++)
        run_commands(device, batch->commands[i]);
    if (!device->lost)
        give_signals(device, batch);
    pthread_mutex_unlock(&schedule->queue_lock);
    drop_first(queue);
    schedule->running = false;
    base_wake();
}

static void *run_device(void *data)
{
    Device *device = data;
    base_lock();
    while (!device->schedule->stopping) {
        uint64_t deadline = want_overdue(device);
        Queue *queue = choose_queue(device);
        if (queue)
            run_first(queue);
        else
            base_sleep(deadline);
    }
    base_unlock();
    return NULL;
}

void schedule_init(Device *device)
{
    Schedule *schedule = device->schedule = base_allocate(sizeof *schedule);
    pthread_mutex_init(&schedule->queue_lock, NULL);
    device->GetDeviceQueue(device->handle, 0, 0, &schedule->queue);
    MUST(device->set_loader_data(device->handle, schedule->queue));
    /* The program's signals are for its own threads. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    if (pthread_create(&schedule->thread, NULL, run_device, device) != 0)
        base_abort("a thread cannot be started");
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void schedule_finish(Device *device)
{
    base_lock();
    device->schedule->stopping = true;
    base_wake();
    base_unlock();
    pthread_join(device->schedule->thread, NULL);
    EACH_QUEUE (queue, device) {
        while (queue->first)
            drop_first(queue);
    }
    free(device->schedule);
}

VkResult schedule_wait(Device *device, Goal *goal, const void *data, uint64_t timeout)
{
    static uint64_t calls;
    uint64_t start = base_now(), deadline = start + LEAST(timeout, UINT64_MAX - start);
    VkResult result = VK_SUCCESS;
    uncached_protect();
    base_lock();
    device->lost |= ++calls == base_setting("STRICT_LOSE_AT", 0);
    while (!device->lost && goal && !goal(device, data)) {
        uint64_t now = base_now();
        if (now >= deadline) {
            result = VK_TIMEOUT;
            break;
        }
        base_sleep(LEAST(deadline, now + LOOK_AGAIN));
    }
    /* Once the program knows of the loss, it may destroy what the driver is using. */
    while (device->lost && device->schedule->running)
        base_sleep(UINT64_MAX);
    result = device->lost ? VK_ERROR_DEVICE_LOST : result;
    base_unlock();
    return result;
}

VkResult schedule_status(Device *device)
{
    return schedule_wait(device, NULL, NULL, 0);
}

VkResult schedule_present(Device *device, const VkPresentInfoKHR *info)
{
    Schedule *schedule = device->schedule;
    pthread_mutex_lock(&schedule->queue_lock);
    VkResult result = device->QueuePresentKHR(schedule->queue, info);
    MUST(device->QueueWaitIdle(schedule->queue));
    pthread_mutex_unlock(&schedule->queue_lock);
    return result;
}
