#include "tests/vulkan/strict/queues.h"

#include "tests/vulkan/strict/schedule.h"
#include "tests/vulkan/strict/tails.h"

#include <sched.h>
#include <unistd.h>

void queues_init(Device *device)
{
    for (uint32_t i = 0; i < QUEUE_COUNT; i++) {
        device->queues[i].device = device;
        device->queues[i].family = i / QUEUES_IN_FAMILY;
        MUST(device->set_loader_data(device->handle, &device->queues[i]));
    }
}

static void get_queue(VkDevice handle, uint32_t family, uint32_t index, VkQueue *queue)
{
    if (family >= FAMILY_COUNT || index >= QUEUES_IN_FAMILY)
        base_abort("there is no queue %u in family %u", index, family);
    *queue = (VkQueue)(((Device *)base_owner(handle))->queues + family * QUEUES_IN_FAMILY + index);
}

static void get_queue2(VkDevice handle, const VkDeviceQueueInfo2 *info, VkQueue *queue)
{
    get_queue(handle, info->queueFamilyIndex, info->queueIndex, queue);
}

static Queue *enter(VkQueue handle)
{
    Queue *queue = (Queue *)handle;
    if (atomic_exchange(&queue->in_use, true))
        base_abort("two threads use one queue at once");
    /* Gives a thread that would race the time to. */
    uint64_t linger = base_setting("STRICT_LINGER_MS", 0);
    if (linger)
        usleep(1000 * linger);
    else
        sched_yield();
    return queue;
}

static VkResult leave(Queue *queue, VkResult result)
{
    queue->in_use = false;
    return result;
}

static Signals copy_signals(Batch *batch, uint32_t count, const VkSemaphore *semaphores, uint32_t value_count,
                            const uint64_t *values)
{
    return (Signals){count, base_copy(&batch->arena, count ? semaphores : NULL, count * sizeof(VkSemaphore)),
                     base_copy(&batch->arena, count && value_count == count ? values : NULL, count * sizeof *values)};
}

static Batch *new_batch(const void *chain, uint32_t wait_count, const VkSemaphore *waits, uint32_t signal_count,
                        const VkSemaphore *signals)
{
    const VkTimelineSemaphoreSubmitInfo none = {0},
                                        *values =
                                            base_in_chain(chain, VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO);
    values = values ? values : &none;
    Batch *batch = base_allocate(sizeof *batch);
    batch->waits =
        copy_signals(batch, wait_count, waits, values->waitSemaphoreValueCount, values->pWaitSemaphoreValues);
    batch->signals =
        copy_signals(batch, signal_count, signals, values->signalSemaphoreValueCount, values->pSignalSemaphoreValues);
    return batch;
}

static Batch *batch_of_submit(const void *infos, uint32_t index)
{
    const VkSubmitInfo *info = (const VkSubmitInfo *)infos + index;
    Batch *batch = new_batch(info->pNext, info->waitSemaphoreCount, info->pWaitSemaphores, info->signalSemaphoreCount,
                             info->pSignalSemaphores);
    batch->command_count = info->commandBufferCount;
    batch->commands = base_copy(&batch->arena, info->pCommandBuffers, batch->command_count * sizeof(VkCommandBuffer));
    return batch;
}

static void fill_signals(Signals signals, const VkSemaphoreSubmitInfo *infos)
{
    for (uint32_t i = 0; i < signals.count; i++) {
        signals.semaphores[i] = infos[i].semaphore;
        signals.values[i] = infos[i].value;
    }
}

static Batch *batch_of_submit2(const void *infos, uint32_t index)
{
    const VkSubmitInfo2 *info = (const VkSubmitInfo2 *)infos + index;
    Batch *batch = new_batch(NULL, info->waitSemaphoreInfoCount, NULL, info->signalSemaphoreInfoCount, NULL);
    fill_signals(batch->waits, info->pWaitSemaphoreInfos);
    fill_signals(batch->signals, info->pSignalSemaphoreInfos);
    batch->command_count = info->commandBufferInfoCount;
    batch->commands = base_copy(&batch->arena, NULL, batch->command_count * sizeof(VkCommandBuffer));
    for (uint32_t i = 0; i < batch->command_count; i++)
        batch->commands[i] = info->pCommandBufferInfos[i].commandBuffer;
    return batch;
}

#define COPY_BINDS(arena, count, list)                                                                                 \
    do {                                                                                                               \
        __typeof__(*(list)) *copy = (list) = base_copy(arena, list, (count) * sizeof *(list));                         \
        for (uint32_t i = 0; i < (count); i++) {                                                                       \
            const void *binds = base_copy(arena, copy[i].pBinds, copy[i].bindCount * sizeof *copy[i].pBinds);          \
            memcpy((void *)&copy[i].pBinds, (const void *)&binds, sizeof binds);                                       \
        }                                                                                                              \
    } while (0)

static Batch *batch_of_binds(const void *infos, uint32_t index)
{
    const VkBindSparseInfo *info = (const VkBindSparseInfo *)infos + index;
    Batch *batch = new_batch(info->pNext, info->waitSemaphoreCount, info->pWaitSemaphores, info->signalSemaphoreCount,
                             info->pSignalSemaphores);
    VkBindSparseInfo *own = batch->binds = base_copy(&batch->arena, info, sizeof *info);
    own->pNext = NULL;
    own->waitSemaphoreCount = own->signalSemaphoreCount = 0;
    COPY_BINDS(&batch->arena, own->bufferBindCount, own->pBufferBinds);
    COPY_BINDS(&batch->arena, own->imageOpaqueBindCount, own->pImageOpaqueBinds);
    COPY_BINDS(&batch->arena, own->imageBindCount, own->pImageBinds);
    return batch;
}

static VkResult add_batches(VkQueue handle, uint32_t count, const void *infos, VkFence fence,
                            Batch *(*batch_of)(const void *infos, uint32_t index))
{
    Queue *queue = enter(handle);
    VkResult result = schedule_status(queue->device);
    uint32_t batches = MOST(count, fence != VK_NULL_HANDLE);
    base_lock();
    for (uint32_t i = 0; result == VK_SUCCESS && i < batches; i++) {
        Batch *batch = count ? batch_of(infos, i) : new_batch(NULL, 0, NULL, 0, NULL);
        batch->fence = i == batches - 1 ? fence : VK_NULL_HANDLE;
        if (batch->binds)
            tails_translate(queue->device, &batch->arena, batch->binds);
        schedule_add(queue, batch);
    }
    base_unlock();
    return leave(queue, result);
}

static VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo *infos, VkFence fence)
{
    return add_batches(queue, count, infos, fence, batch_of_submit);
}

static VkResult submit2(VkQueue queue, uint32_t count, const VkSubmitInfo2 *infos, VkFence fence)
{
    return add_batches(queue, count, infos, fence, batch_of_submit2);
}

static VkResult bind_sparse(VkQueue queue, uint32_t count, const VkBindSparseInfo *infos, VkFence fence)
{
    return add_batches(queue, count, infos, fence, batch_of_binds);
}

static bool is_queue_idle(Device *device, const void *queue)
{
    (void)device;
    return !schedule_want_queue((Queue *)queue);
}

static VkResult wait_for_queue(VkQueue handle)
{
    Queue *queue = enter(handle);
    return leave(queue, schedule_wait(queue->device, is_queue_idle, queue, UINT64_MAX));
}

static bool is_device_idle(Device *device, const void *unused)
{
    (void)unused;
    bool idle = true;
    for (uint32_t i = 0; i < QUEUE_COUNT; i++)
        idle &= !schedule_want_queue(&device->queues[i]);
    return idle;
}

static VkResult wait_for_device(VkDevice handle)
{
    Device *device = base_owner(handle);
    for (uint32_t i = 0; i < QUEUE_COUNT; i++)
        enter((VkQueue)&device->queues[i]);
    VkResult result = schedule_wait(device, is_device_idle, NULL, UINT64_MAX);
    for (uint32_t i = 0; i < QUEUE_COUNT; i++)
        leave(&device->queues[i], result);
    return result;
}

static bool can_present(Device *device, const void *data)
{
    const VkPresentInfoKHR *info = data;
    bool can = true;
    for (uint32_t i = 0; i < info->waitSemaphoreCount; i++) {
        const Semaphore *semaphore = base_find(info->pWaitSemaphores[i]);
        can &= !schedule_want_signal(device, info->pWaitSemaphores[i], semaphore->signals);
    }
    return can;
}

/* Programs that present with no semaphore count on the order of the queue, which every window system keeps. */
static VkResult present(VkQueue handle, const VkPresentInfoKHR *info)
{
    Queue *queue = enter(handle);
    VkResult result = info->waitSemaphoreCount ? schedule_wait(queue->device, can_present, info, UINT64_MAX)
                                               : schedule_wait(queue->device, is_queue_idle, queue, UINT64_MAX);
    for (uint32_t i = 0; info->pResults && i < info->swapchainCount; i++)
        info->pResults[i] = result;
    return leave(queue, result == VK_SUCCESS ? schedule_present(queue->device, info) : result);
}

static void end_label(VkQueue queue)
{
    leave(enter(queue), VK_SUCCESS);
}

static void add_label(VkQueue queue, const VkDebugUtilsLabelEXT *label)
{
    (void)label;
    end_label(queue);
}

/* The driver knows neither the layer's queues nor its second physical device. */
static VkResult set_name(VkDevice handle, const VkDebugUtilsObjectNameInfoEXT *info)
{
    Device *device = base_owner(handle);
    bool own = info->objectType == VK_OBJECT_TYPE_QUEUE || info->objectType == VK_OBJECT_TYPE_PHYSICAL_DEVICE;
    return own || !device->SetDebugUtilsObjectNameEXT ? VK_SUCCESS : device->SetDebugUtilsObjectNameEXT(handle, info);
}

const Entry queues_entries[] = {
    ENTRY(GetDeviceQueue, get_queue),
    ENTRY(GetDeviceQueue2, get_queue2),
    ENTRY(QueueSubmit, submit),
    ENTRY(QueueSubmit2, submit2),
    ENTRY(QueueBindSparse, bind_sparse),
    ENTRY(QueueWaitIdle, wait_for_queue),
    ENTRY(DeviceWaitIdle, wait_for_device),
    ENTRY(QueuePresentKHR, present),
    ENTRY(QueueBeginDebugUtilsLabelEXT, add_label),
    ENTRY(QueueInsertDebugUtilsLabelEXT, add_label),
    ENTRY(QueueEndDebugUtilsLabelEXT, end_label),
    ENTRY(SetDebugUtilsObjectNameEXT, set_name),
    {0},
};
