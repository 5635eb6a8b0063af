#include "capture/vulkan/objects/sync.h"

#include "capture/vulkan/base/chain.h"
#include "capture/vulkan/objects/frame.h"
#include "capture/vulkan/objects/lifetime.h"

uint64_t sync_value(const LayerSemaphore *semaphore)
{
    LayerDevice *device = semaphore->object.device;
    uint64_t value = 0;
    NEXT(device, vkGetSemaphoreCounterValue)(device->handle, (VkSemaphore)semaphore->object.handle, &value);
    return value;
}

void sync_set_awaited(LayerEvent *event, bool awaited)
{
    event->object.device->awaited_events += (size_t)awaited - event->awaited;
    event->awaited = awaited;
}

static void finish_event(LayerObject *object)
{
    sync_set_awaited((LayerEvent *)object, false);
}

void sync_note_event_set(LayerDevice *device, VkEvent handle)
{
    LayerEvent *event = objects_find(device, CLASS_VkEvent, HANDLE(handle));
    if (!event)
        return;
    event->set_by_command = false;
    sync_set_awaited(event, false);
}

bool sync_awaits_event(const LayerDevice *device)
{
    return device->awaited_events > 0;
}

static void end_wait(LayerObject *semaphore)
{
    Map *awaited = &semaphore->device->awaited_semaphores;
    if (map_remove(awaited, semaphore->id) && !awaited->count)
        map_finish(awaited);
}

void sync_record_use(LayerDevice *device, uint64_t submission)
{
    /* A replay could not wait then. It has waited for all that came before the work which awaits the event. */
    if (submission > frame_start && !(device->busy && sync_awaits_event(device)))
        frame_record_ids(frame_tag(NULL, PHASE_FRAME), CMD_note_use,
                         &(note_use_args){ID(VkDevice, device->object), submission});
}

bool sync_is_stalled(LayerDevice *device)
{
    size_t cursor = 0;
    for (const MapEntry *entry; (entry = map_next(&device->awaited_semaphores, &cursor));) {
        const LayerSemaphore *semaphore = entry->value;
        if (semaphore->awaited > sync_value(semaphore))
            return true;
    }
    return sync_awaits_event(device);
}

void sync_note_wait(LayerDevice *device, VkSemaphore handle, uint64_t value)
{
    LayerSemaphore *semaphore = objects_find(device, CLASS_VkSemaphore, HANDLE(handle));
    if (semaphore && semaphore->timeline && value > semaphore->awaited)
        semaphore->awaited = value;
    if (semaphore && semaphore->awaited > semaphore->promised &&
        !map_put(&device->awaited_semaphores, semaphore->object.id, semaphore))
        session_lost_track("the order of submissions");
    if (semaphore)
        semaphore->signalled = semaphore->from_acquire = false;
}

LayerSemaphore *sync_note_signal(LayerDevice *device, VkSemaphore handle, uint64_t value)
{
    LayerSemaphore *semaphore = objects_find(device, CLASS_VkSemaphore, HANDLE(handle));
    if (semaphore && semaphore->timeline && value > semaphore->promised)
        semaphore->promised = value;
    if (semaphore && semaphore->awaited <= semaphore->promised)
        end_wait(&semaphore->object);
    if (semaphore)
        semaphore->signalled = !semaphore->timeline;
    return semaphore;
}

static void snapshot_semaphore(LayerObject *object)
{
    const LayerSemaphore *semaphore = (LayerSemaphore *)object;
    LayerDevice *device = object->device;
    CallTag tag = frame_tag(object, PHASE_STATE);
    VkSemaphore handle = (VkSemaphore)object->handle;
    if (semaphore->timeline) {
        VkSemaphoreSignalInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, NULL, handle, sync_value(semaphore)};
        frame_record(device, tag, CMD_vkSignalSemaphore, &(vkSignalSemaphore_args){.device = device->handle, &info});
    } else if (semaphore->signalled) {
        frame_record(device, tag, CMD_signal_semaphore, &(signal_semaphore_args){device->handle, handle});
    }
}

static void snapshot_fence(LayerObject *object)
{
    LayerDevice *device = object->device;
    vkGetFenceStatus_args args = {.device = device->handle, .fence = (VkFence)object->handle};
    /* The layer cannot wait for a present, which may need the next one in order to end. */
    if (!((LayerFence *)object)->presented)
        args.result = NEXT(device, vkGetFenceStatus)(args.device, args.fence);
    frame_record(device, frame_tag(object, PHASE_STATE), CMD_vkGetFenceStatus, &args);
}

static void snapshot_event(LayerObject *object)
{
    LayerDevice *device = object->device;
    vkSetEvent_args args = {.device = device->handle, .event = (VkEvent)object->handle};
    bool set = NEXT(device, vkGetEventStatus)(args.device, args.event) == VK_EVENT_SET;
    frame_record(device, frame_tag(object, PHASE_STATE), set ? CMD_vkSetEvent : CMD_vkResetEvent, &args);
}

void sync_create(const LayerCall *call)
{
    dispatch_forward(call, call->args);
    objects_lock();
    _Static_assert(sizeof(LayerFence) <= sizeof(LayerEvent), "a fence is given the room of an event");
    LayerObject *object =
        lifetime_track(call, call->command == CMD_vkCreateSemaphore ? sizeof(LayerSemaphore) : sizeof(LayerEvent));
    if (object && call->command == CMD_vkCreateSemaphore) {
        const VkSemaphoreTypeCreateInfo *type = chain_find(((vkCreateSemaphore_args *)call->args)->pCreateInfo->pNext,
                                                           VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO);
        ((LayerSemaphore *)object)->timeline = type && type->semaphoreType == VK_SEMAPHORE_TYPE_TIMELINE;
        object->snapshot = snapshot_semaphore;
        object->finish = end_wait;
    } else if (object && call->command == CMD_vkCreateFence) {
        object->snapshot = snapshot_fence;
    } else if (object) {
        object->finish = finish_event;
        if (!(((vkCreateEvent_args *)call->args)->pCreateInfo->flags & VK_EVENT_CREATE_DEVICE_ONLY_BIT))
            object->snapshot = snapshot_event;
    }
    objects_unlock();
}

void sync_destroy(const LayerCall *call)
{
    objects_lock();
    const LayerObject *object = frame_is_open() ? lifetime_find_destroyed(call) : NULL;
    if (object && lifetime_ends_in_replay(object))
        sync_record_use(call->device, object->needed_by);
    lifetime_end(call);
    objects_unlock();
    dispatch_forward(call, call->args);
}

void sync_reset_event(const LayerCall *call)
{
    objects_lock();
    dispatch_forward(call, call->args);
    const LayerObject *event =
        objects_find(call->device, CLASS_VkEvent, HANDLE(((vkResetEvent_args *)call->args)->event));
    if (frame_is_open()) {
        sync_record_use(call->device, event ? event->needed_by : 0);
        frame_record(call->device, frame_tag(NULL, PHASE_FRAME), call->command, call->args);
    }
    objects_unlock();
}

void sync_note_present_fence(LayerDevice *device, VkFence handle)
{
    LayerFence *fence = objects_find(device, CLASS_VkFence, HANDLE(handle));
    if (!fence)
        return;
    fence->presented = true;
    if (frame_is_open())
        frame_record(device, frame_tag(NULL, PHASE_FRAME), CMD_signal_fence,
                     &(signal_fence_args){device->handle, handle});
}

void sync_reset_fences(const LayerCall *call)
{
    const vkResetFences_args *args = call->args;
    objects_lock();
    dispatch_forward(call, call->args);
    for (uint32_t i = 0; i < args->fenceCount; i++) {
        LayerFence *fence = objects_find(call->device, CLASS_VkFence, HANDLE(args->pFences[i]));
        if (fence)
            fence->presented = false;
    }
    if (frame_is_open())
        frame_record(call->device, frame_tag(NULL, PHASE_FRAME), call->command, args);
    objects_unlock();
}

static void record_fence_wait(LayerDevice *device, uint32_t count, const VkFence *fences)
{
    vkWaitForFences_args args = {.device = device->handle, count, fences, VK_TRUE, UINT64_MAX};
    frame_record_if_open(device, CMD_vkWaitForFences, &args);
}

void sync_observe_fences(const LayerCall *call)
{
    LayerDevice *device = call->device;
    dispatch_forward(call, call->args);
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

static void record_semaphore_wait(const LayerCall *call, VkSemaphore semaphore, uint64_t value)
{
    VkSemaphoreWaitInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, NULL, 0, 1, &semaphore, &value};
    uint32_t command =
        call->command == dispatch_canonical(call->command) ? CMD_vkWaitSemaphores : CMD_vkWaitSemaphoresKHR;
    frame_record_if_open(call->device, command,
                         &(vkWaitSemaphores_args){.device = call->device->handle, &info, UINT64_MAX});
}

void sync_observe_semaphores(const LayerCall *call)
{
    LayerDevice *device = call->device;
    dispatch_forward(call, call->args);
    if (dispatch_canonical(call->command) == CMD_vkGetSemaphoreCounterValue) {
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

void sync_observe_event(const LayerCall *call)
{
    const vkGetEventStatus_args *args = call->args;
    dispatch_forward(call, call->args);
    if (args->result == VK_EVENT_SET)
        frame_record_if_open(call->device, CMD_wait_for_event, &(wait_for_event_args){args->device, args->event});
}
