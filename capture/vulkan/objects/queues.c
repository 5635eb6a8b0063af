#include "capture/vulkan/objects/queues.h"

#include "capture/vulkan/objects/frame.h"
#include "capture/vulkan/objects/lifetime.h"

static void finish_queue(LayerObject *object)
{
    record_writer_finish(&((LayerQueue *)object)->held);
}

static void add_queue(LayerDevice *device, const VkDeviceQueueCreateInfo *info, uint32_t index, VkQueueFlags abilities)
{
    VkQueue handle = VK_NULL_HANDLE;
    VkDeviceQueueInfo2 wanted = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_INFO_2, NULL, info->flags, info->queueFamilyIndex,
                                 index};
    if (info->flags)
        NEXT(device, vkGetDeviceQueue2)(device->handle, &wanted, &handle);
    else
        NEXT(device, vkGetDeviceQueue)(device->handle, info->queueFamilyIndex, index, &handle);
    LayerQueue *queue = handle && device->set_loader_data(device->handle, handle) == VK_SUCCESS
                            ? objects_add(device, CLASS_VkQueue, HANDLE(handle), sizeof *queue)
                            : NULL;
    if (!queue)
        return;
    pthread_mutex_init(&queue->lock, NULL);
    queue->family = info->queueFamilyIndex;
    lifetime_describe(&queue->object, CMD_get_queue, &(get_queue_args){device->handle, handle}, PHASE_CREATE);
    queue->object.finish = finish_queue;
    queue->abilities = abilities & (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT);
    device->has_several_families |= device->queue && device->queue->family != queue->family;
    if (!device->queue || queue->abilities > device->queue->abilities)
        device->queue = device->submitter = queue;
}

void queues_add(LayerDevice *device, const VkDeviceCreateInfo *info)
{
    VkQueueFamilyProperties families[MOST_FAMILIES];
    uint32_t count = COUNT_OF(families);
    NEXT(device->instance, vkGetPhysicalDeviceQueueFamilyProperties)(device->physical, &count, families);
    for (uint32_t i = 0; i < info->queueCreateInfoCount; i++) {
        const VkDeviceQueueCreateInfo *queues = &info->pQueueCreateInfos[i];
        for (uint32_t index = 0; index < queues->queueCount && queues->queueFamilyIndex < count; index++)
            add_queue(device, queues, index, families[queues->queueFamilyIndex].queueFlags);
    }
}

LayerQueue *queues_of_family(const LayerDevice *device, uint32_t family)
{
    LayerQueue *queue = device->queue;
    for (size_t cursor = 0; queue && queue->family != family;)
        queue = objects_next(device, CLASS_VkQueue, &cursor);
    return queue;
}

void queues_forward_unlocked(const LayerCall *call, VkQueue handle, void *args)
{
    LayerQueue *queue = objects_find(call->device, CLASS_VkQueue, HANDLE(handle));
    if (queue)
        pthread_mutex_lock(&queue->lock);
    objects_unlock();
    dispatch_forward(call, args);
    if (queue)
        pthread_mutex_unlock(&queue->lock);
}

void queues_forward(const LayerCall *call)
{
    if (COMMAND(call->command)->arguments.fields[0].type != &vulkan_api.types[TYPE_VkQueue]) {
        dispatch_forward(call, call->args);
        return;
    }
    objects_lock();
    queues_forward_unlocked(call, *(const VkQueue *)call->args, call->args);
}

static void for_each_queue(LayerDevice *device, int (*action)(pthread_mutex_t *lock))
{
    size_t cursor = 0;
    for (LayerQueue *queue; (queue = objects_next(device, CLASS_VkQueue, &cursor));)
        action(&queue->lock);
}

void queues_wait_idle(const LayerCall *call)
{
    objects_lock();
    if (call->command == CMD_vkQueueWaitIdle) {
        queues_forward_unlocked(call, ((vkQueueWaitIdle_args *)call->args)->queue, call->args);
    } else {
        for_each_queue(call->device, pthread_mutex_lock);
        objects_unlock();
        dispatch_forward(call, call->args);
        /* A device's queues never change, so they can be listed without the lock. */
        for_each_queue(call->device, pthread_mutex_unlock);
    }
    frame_record_if_open(call->device, call->command, call->args);
}
