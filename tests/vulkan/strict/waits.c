#include "tests/vulkan/strict/waits.h"

#include "tests/vulkan/strict/schedule.h"

typedef struct Fences {
    uint32_t count;
    const VkFence *fences;
    bool all;
} Fences;

static bool are_fences_signalled(Device *device, const void *data)
{
    const Fences *wait = data;
    if (device->WaitForFences(device->handle, wait->count, wait->fences, wait->all, 0) == VK_SUCCESS)
        return true;
    for (uint32_t i = 0; i < wait->count; i++)
        schedule_want_fence(device, wait->fences[i]);
    return false;
}

static VkResult wait_for_fences(VkDevice handle, uint32_t count, const VkFence *fences, VkBool32 all, uint64_t timeout)
{
    return schedule_wait(base_owner(handle), are_fences_signalled, &(Fences){count, fences, all}, timeout);
}

static VkResult get_fence_status(VkDevice handle, VkFence fence)
{
    VkResult result = wait_for_fences(handle, 1, &fence, true, 0);
    return result == VK_TIMEOUT ? VK_NOT_READY : result;
}

static bool has_fence_run(Device *device, const void *fence)
{
    return !schedule_want_fence(device, (VkFence)fence);
}

static VkResult export_fence(VkDevice handle, const VkFenceGetFdInfoKHR *info, int *file)
{
    Device *device = base_owner(handle);
    schedule_wait(device, has_fence_run, info->fence, UINT64_MAX);
    return device->GetFenceFdKHR(handle, info, file);
}

static Device *before_destroying(VkDevice handle, const void *destroyed)
{
    Device *device = base_owner(handle);
    base_lock();
    if (schedule_needs(device, destroyed))
        base_abort("a fence or semaphore is destroyed before the work that names it has run");
    free(base_remove(destroyed));
    base_unlock();
    return device;
}

static void destroy_fence(VkDevice handle, VkFence fence, const VkAllocationCallbacks *allocator)
{
    before_destroying(handle, fence)->DestroyFence(handle, fence, allocator);
}

static VkResult create_semaphore(VkDevice handle, const VkSemaphoreCreateInfo *info,
                                 const VkAllocationCallbacks *allocator, VkSemaphore *made)
{
    const VkSemaphoreTypeCreateInfo *type = base_in_chain(info->pNext, VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO);
    bool timeline = type && type->semaphoreType == VK_SEMAPHORE_TYPE_TIMELINE;
    VkResult result = ((Device *)base_owner(handle))->CreateSemaphore(handle, info, allocator, made);
    base_lock();
    if (result == VK_SUCCESS)
        *(Semaphore *)base_add(*made, sizeof(Semaphore)) = (Semaphore){timeline, timeline ? type->initialValue : 0, 0};
    base_unlock();
    return result;
}

static void destroy_semaphore(VkDevice handle, VkSemaphore semaphore, const VkAllocationCallbacks *allocator)
{
    before_destroying(handle, semaphore)->DestroySemaphore(handle, semaphore, allocator);
}

static VkResult signal_semaphore(VkDevice handle, const VkSemaphoreSignalInfo *info)
{
    Device *device = base_owner(handle);
    base_lock();
    VkResult result = device->SignalSemaphore(handle, info);
    ((Semaphore *)base_find(info->semaphore))->value = info->value;
    base_wake();
    base_unlock();
    return result;
}

static bool are_values_reached(Device *device, const void *data)
{
    const VkSemaphoreWaitInfo *info = data;
    uint32_t reached = 0;
    for (uint32_t i = 0; i < info->semaphoreCount; i++) {
        if (((Semaphore *)base_find(info->pSemaphores[i]))->value >= info->pValues[i])
            reached++;
        else
            schedule_want_signal(device, info->pSemaphores[i], info->pValues[i]);
    }
    return reached >= (info->flags & VK_SEMAPHORE_WAIT_ANY_BIT ? 1 : info->semaphoreCount);
}

static VkResult wait_for_semaphores(VkDevice handle, const VkSemaphoreWaitInfo *info, uint64_t timeout)
{
    return schedule_wait(base_owner(handle), are_values_reached, info, timeout);
}

static VkResult get_semaphore_value(VkDevice handle, VkSemaphore polled, uint64_t *value)
{
    Device *device = base_owner(handle);
    VkResult result = schedule_status(device);
    base_lock();
    *value = ((Semaphore *)base_find(polled))->value;
    schedule_want_signal(device, polled, *value + 1);
    base_unlock();
    return result;
}

static bool has_signal_run(Device *device, const void *semaphore)
{
    return !schedule_want_signal(device, (VkSemaphore)semaphore, ((Semaphore *)base_find(semaphore))->signals);
}

static VkResult export_semaphore(VkDevice handle, const VkSemaphoreGetFdInfoKHR *info, int *file)
{
    Device *device = base_owner(handle);
    schedule_wait(device, has_signal_run, info->semaphore, UINT64_MAX);
    return device->GetSemaphoreFdKHR(handle, info, file);
}

/* The layer does not know which work sets an event or ends a query. */
static bool has_all_run(Device *device, const void *unused)
{
    (void)unused;
    for (uint32_t i = 0; i < QUEUE_COUNT; i++)
        schedule_want_queue(&device->queues[i]);
    return !schedule_is_busy(device);
}

static VkResult get_event_status(VkDevice handle, VkEvent event)
{
    Device *device = base_owner(handle);
    VkResult result = device->GetEventStatus(handle, event);
    return schedule_wait(device, has_all_run, NULL, 0) < 0 ? VK_ERROR_DEVICE_LOST : result;
}

static VkResult get_query_results(VkDevice handle, VkQueryPool pool, uint32_t first, uint32_t count, size_t size,
                                  void *data, VkDeviceSize stride, VkQueryResultFlags flags)
{
    Device *device = base_owner(handle);
    bool waits = flags & VK_QUERY_RESULT_WAIT_BIT;
    if (waits && schedule_wait(device, has_all_run, NULL, UINT64_MAX) < 0)
        return VK_ERROR_DEVICE_LOST;
    VkResult result = device->GetQueryPoolResults(handle, pool, first, count, size, data, stride, flags);
    return !waits && schedule_wait(device, has_all_run, NULL, 0) < 0 ? VK_ERROR_DEVICE_LOST : result;
}

static VkResult acquire(VkDevice handle, VkSwapchainKHR swapchain, uint64_t timeout, VkSemaphore semaphore,
                        VkFence fence, uint32_t *index)
{
    Device *device = base_owner(handle);
    VkResult result = schedule_status(device);
    return result < 0 ? result : device->AcquireNextImageKHR(handle, swapchain, timeout, semaphore, fence, index);
}

static VkResult acquire2(VkDevice handle, const VkAcquireNextImageInfoKHR *info, uint32_t *index)
{
    Device *device = base_owner(handle);
    VkResult result = schedule_status(device);
    return result < 0 ? result : device->AcquireNextImage2KHR(handle, info, index);
}

const Entry waits_entries[] = {
    ENTRY(WaitForFences, wait_for_fences),
    ENTRY(GetFenceStatus, get_fence_status),
    ENTRY(GetFenceFdKHR, export_fence),
    ENTRY(DestroyFence, destroy_fence),
    ENTRY(CreateSemaphore, create_semaphore),
    ENTRY(DestroySemaphore, destroy_semaphore),
    ENTRY(SignalSemaphore, signal_semaphore),
    ENTRY(WaitSemaphores, wait_for_semaphores),
    ENTRY(GetSemaphoreCounterValue, get_semaphore_value),
    ENTRY(GetSemaphoreFdKHR, export_semaphore),
    ENTRY(GetEventStatus, get_event_status),
    ENTRY(GetQueryPoolResults, get_query_results),
    ENTRY(AcquireNextImageKHR, acquire),
    ENTRY(AcquireNextImage2KHR, acquire2),
    {0},
};
