/* A replay has one thread, so each thing that the program learns of the device's progress is recorded as a wait. */
#include "capture/vulkan/sync.h"

#include "capture/vulkan/contents.h"
#include "capture/vulkan/events.h"
#include "capture/vulkan/frame.h"
#include "capture/vulkan/transfer.h"

static void add_queue(Device *device, const VkDeviceQueueCreateInfo *info, uint32_t index, VkQueueFlags abilities,
                      VkQueueFlags *best)
{
    VkQueue handle = VK_NULL_HANDLE;
    VkDeviceQueueInfo2 wanted = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_INFO_2, NULL, info->flags, info->queueFamilyIndex,
                                 index};
    if (info->flags)
        NEXT(device, vkGetDeviceQueue2)(device->handle, &wanted, &handle);
    else
        NEXT(device, vkGetDeviceQueue)(device->handle, info->queueFamilyIndex, index, &handle);
    Queue *queue = handle && device->adopt(device->handle, handle) == VK_SUCCESS
                       ? objects_add(device, CLASS_VkQueue, HANDLE(handle), sizeof *queue)
                       : NULL;
    if (!queue)
        return;
    pthread_mutex_init(&queue->lock, NULL);
    queue->family = info->queueFamilyIndex;
    objects_describe(&queue->object, CMD_get_queue, &(get_queue_args){device->handle, handle}, PHASE_CREATE);
    abilities &= VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    if (!device->queue || abilities > *best) {
        device->queue = queue;
        *best = abilities;
    }
}

void sync_add_queues(Device *device, const VkDeviceCreateInfo *info)
{
    VkQueueFamilyProperties families[64];
    uint32_t count = COUNT_OF(families);
    NEXT(device->instance, vkGetPhysicalDeviceQueueFamilyProperties)(device->physical, &count, families);
    VkQueueFlags best = 0;
    for (uint32_t i = 0; i < info->queueCreateInfoCount; i++) {
        const VkDeviceQueueCreateInfo *queues = &info->pQueueCreateInfos[i];
        for (uint32_t index = 0; index < queues->queueCount && queues->queueFamilyIndex < count; index++)
            add_queue(device, queues, index, families[queues->queueFamilyIndex].queueFlags, &best);
    }
}

void sync_forward_unlocked(const Invocation *call, VkQueue handle, void *args)
{
    Queue *queue = objects_find(call->device, CLASS_VkQueue, HANDLE(handle));
    if (queue)
        pthread_mutex_lock(&queue->lock);
    objects_unlock();
    invocation_forward(call, args);
    if (queue)
        pthread_mutex_unlock(&queue->lock);
}

static void record_in_frame(Device *device, uint32_t command, const void *args)
{
    if (!frame_is_open())
        return;
    objects_lock();
    if (frame_is_open())
        frame_record(device, frame_tag(NULL, PHASE_FRAME), command, args);
    objects_unlock();
}

static void for_each_queue(Device *device, int (*action)(pthread_mutex_t *lock))
{
    size_t cursor = 0;
    for (Queue *queue; (queue = objects_next(device, CLASS_VkQueue, &cursor));)
        action(&queue->lock);
}

void sync_wait_idle(const Invocation *call)
{
    objects_lock();
    if (call->command == CMD_vkQueueWaitIdle) {
        sync_forward_unlocked(call, ((vkQueueWaitIdle_args *)call->args)->queue, call->args);
    } else {
        for_each_queue(call->device, pthread_mutex_lock);
        objects_unlock();
        invocation_forward(call, call->args);
        /* A device's queues never change, so they can be listed without the lock. */
        for_each_queue(call->device, pthread_mutex_unlock);
    }
    record_in_frame(call->device, call->command, call->args);
}

static uint64_t value_of(const Semaphore *semaphore)
{
    Device *device = semaphore->object.device;
    uint64_t value = 0;
    NEXT(device, vkGetSemaphoreCounterValue)(device->handle, (VkSemaphore)semaphore->object.handle, &value);
    return value;
}

bool sync_is_stalled(Device *device)
{
    size_t cursor = 0;
    for (Semaphore *semaphore; (semaphore = objects_next(device, CLASS_VkSemaphore, &cursor));) {
        if (semaphore->awaited > semaphore->promised && semaphore->awaited > value_of(semaphore))
            return true;
    }
    return events_any_awaited(device);
}

void sync_note_wait(Device *device, VkSemaphore handle, uint64_t value)
{
    Semaphore *semaphore = objects_find(device, CLASS_VkSemaphore, HANDLE(handle));
    if (semaphore && semaphore->timeline && value > semaphore->awaited)
        semaphore->awaited = value;
    if (semaphore)
        semaphore->signalled = semaphore->from_acquire = false;
}

Semaphore *sync_note_signal(Device *device, VkSemaphore handle, uint64_t value)
{
    Semaphore *semaphore = objects_find(device, CLASS_VkSemaphore, HANDLE(handle));
    if (semaphore && semaphore->timeline && value > semaphore->promised)
        semaphore->promised = value;
    if (semaphore)
        semaphore->signalled = !semaphore->timeline;
    return semaphore;
}

static void snapshot_semaphore(Object *object)
{
    const Semaphore *semaphore = (Semaphore *)object;
    Device *device = object->device;
    CallTag tag = frame_tag(object, PHASE_STATE);
    VkSemaphore handle = (VkSemaphore)object->handle;
    if (semaphore->timeline) {
        VkSemaphoreSignalInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, NULL, handle, value_of(semaphore)};
        frame_record(device, tag, CMD_vkSignalSemaphore, &(vkSignalSemaphore_args){.device = device->handle, &info});
    } else if (semaphore->signalled) {
        frame_record(device, tag, CMD_signal_semaphore, &(signal_semaphore_args){device->handle, handle});
    }
}

static void snapshot_fence(Object *object)
{
    Device *device = object->device;
    vkGetFenceStatus_args args = {.device = device->handle, .fence = (VkFence)object->handle};
    args.result = NEXT(device, vkGetFenceStatus)(args.device, args.fence);
    frame_record(device, frame_tag(object, PHASE_STATE), CMD_vkGetFenceStatus, &args);
}

static void snapshot_event(Object *object)
{
    Device *device = object->device;
    vkSetEvent_args args = {.device = device->handle, .event = (VkEvent)object->handle};
    bool set = NEXT(device, vkGetEventStatus)(args.device, args.event) == VK_EVENT_SET;
    frame_record(device, frame_tag(object, PHASE_STATE), set ? CMD_vkSetEvent : CMD_vkResetEvent, &args);
}

void sync_create(const Invocation *call)
{
    invocation_forward(call, call->args);
    objects_lock();
    /* An Event is room enough for a fence. */
    Object *object = objects_adopt(call, call->command == CMD_vkCreateSemaphore ? sizeof(Semaphore) : sizeof(Event));
    if (object && call->command == CMD_vkCreateSemaphore) {
        const VkSemaphoreTypeCreateInfo *type = chain_find(((vkCreateSemaphore_args *)call->args)->pCreateInfo->pNext,
                                                           VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO);
        ((Semaphore *)object)->timeline = type && type->semaphoreType == VK_SEMAPHORE_TYPE_TIMELINE;
        object->snapshot = snapshot_semaphore;
    } else if (object && call->command == CMD_vkCreateFence) {
        object->snapshot = snapshot_fence;
    } else if (object && !(((vkCreateEvent_args *)call->args)->pCreateInfo->flags & VK_EVENT_CREATE_DEVICE_ONLY_BIT)) {
        object->snapshot = snapshot_event;
    }
    objects_unlock();
}

/* Work that was waiting may read what the host has written meanwhile. */
void sync_release(const Invocation *call)
{
    Device *device = call->device;
    objects_lock();
    bool releases = frame_is_open() && sync_is_stalled(device);
    if (frame_is_open()) {
        if (releases)
            contents_catch_up(device);
        frame_record(device, frame_tag(NULL, PHASE_FRAME), call->command, call->args);
    }
    if (call->command == CMD_vkSetEvent) {
        events_note_host_set(device, ((vkSetEvent_args *)call->args)->event);
    } else {
        const VkSemaphoreSignalInfo *info = ((vkSignalSemaphore_args *)call->args)->pSignalInfo;
        sync_note_signal(device, info->semaphore, info->value);
    }
    invocation_forward(call, call->args);
    /* Nor may what that work writes be taken for the host's writing. */
    if (releases && transfer_settle(device))
        contents_refresh(device);
    objects_unlock();
}

static void record_fence_wait(Device *device, uint32_t count, const VkFence *fences)
{
    vkWaitForFences_args args = {.device = device->handle, count, fences, VK_TRUE, UINT64_MAX};
    record_in_frame(device, CMD_vkWaitForFences, &args);
}

void sync_observe_fences(const Invocation *call)
{
    Device *device = call->device;
    invocation_forward(call, call->args);
    if (call->command == CMD_vkGetFenceStatus) {
        const vkGetFenceStatus_args *args = call->args;
        if (args->result == VK_SUCCESS)
            record_fence_wait(device, 1, &args->fence);
        return;
    }
    const vkWaitForFences_args *args = call->args;
    if (args->result != VK_SUCCESS || !frame_is_open())
        return;
    if (args->waitAll || args->fenceCount == 1) {
        record_fence_wait(device, args->fenceCount, args->pFences);
        return;
    }
    for (uint32_t i = 0; i < args->fenceCount; i++)
        if (NEXT(device, vkGetFenceStatus)(device->handle, args->pFences[i]) == VK_SUCCESS)
            record_fence_wait(device, 1, &args->pFences[i]);
}

static void record_semaphore_wait(const Invocation *call, VkSemaphore semaphore, uint64_t value)
{
    VkSemaphoreWaitInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, NULL, 0, 1, &semaphore, &value};
    uint32_t command = call->command == layer_canonical(call->command) ? CMD_vkWaitSemaphores : CMD_vkWaitSemaphoresKHR;
    record_in_frame(call->device, command, &(vkWaitSemaphores_args){.device = call->device->handle, &info, UINT64_MAX});
}

void sync_observe_semaphores(const Invocation *call)
{
    Device *device = call->device;
    invocation_forward(call, call->args);
    if (layer_canonical(call->command) == CMD_vkGetSemaphoreCounterValue) {
        const vkGetSemaphoreCounterValue_args *args = call->args;
        if (args->result == VK_SUCCESS)
            record_semaphore_wait(call, args->semaphore, *args->pValue);
        return;
    }
    const vkWaitSemaphores_args *args = call->args;
    const VkSemaphoreWaitInfo *info = args->pWaitInfo;
    for (uint32_t i = 0; args->result == VK_SUCCESS && frame_is_open() && i < info->semaphoreCount; i++) {
        uint64_t value = info->pValues[i];
        if (info->flags & VK_SEMAPHORE_WAIT_ANY_BIT)
            NEXT(device, vkGetSemaphoreCounterValue)(device->handle, info->pSemaphores[i], &value);
        if (value >= info->pValues[i])
            record_semaphore_wait(call, info->pSemaphores[i], info->pValues[i]);
    }
}

void sync_observe_event(const Invocation *call)
{
    const vkGetEventStatus_args *args = call->args;
    invocation_forward(call, call->args);
    if (args->result == VK_EVENT_SET)
        record_in_frame(call->device, CMD_wait_for_event, &(wait_for_event_args){args->device, args->event});
}
