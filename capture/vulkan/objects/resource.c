#include "capture/vulkan/objects/resource.h"

#include "capture/vulkan/base/chain.h"
#include "capture/vulkan/objects/frame.h"

#include <stdlib.h>

static void record_address(LayerResource *buffer, Phase phase)
{
    LayerDevice *device = buffer->object.device;
    if (phase == PHASE_FRAME) {
        device->new_addresses = range_around(device->new_addresses, buffer->addressed.range);
        buffer->in_frame.addressed_from = frame_reserve_data(0);
    }
    frame_record_ids(frame_tag(&buffer->object, phase), CMD_map_address,
                     &(map_address_args){ID(VkBuffer, buffer), buffer->address});
}

void resource_record_placement(LayerObject *object, Phase phase)
{
    LayerResource *resource = (LayerResource *)object;
    const LayerMemory *memory = resource->memory;
    if (!frame_is_open() || !resource_is_usable(resource))
        return;
    CallTag tag = frame_tag(object, PHASE_CREATE);
    tag.phase = phase;
    note_placement_args args = {memory ? memory->object.id : object->id,
                                resource->offset,
                                resource->size,
                                memory && memory->ever_mapped && resource->linear,
                                memory ? memory->properties : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
                                resource->presentable};
    /* A swapchain's image, which is the oldest of its twins, stands for its memory. */
    EACH_TWIN (twin, resource)
        args.memory = !memory && twin->object.id < args.memory ? twin->object.id : args.memory;
    if (!memory || !memory->is_sparse)
        frame_record_ids(tag, CMD_note_placement, &args);
    if (resource->address)
        record_address(resource, phase);
}

static void snapshot_resource(LayerObject *object)
{
    resource_record_placement(object, PHASE_CREATE);
}

void resource_forget_frame(LayerResource *resource)
{
    ResourceInFrame *state = &resource->in_frame;
    free(state->copy);
    spans_finish(&state->compared);
    spans_finish(&state->awaited);
    spans_finish(&state->results);
    *state = (ResourceInFrame){0};
}

static void finish_resource(LayerObject *object)
{
    LayerResource *resource = (LayerResource *)object, *before = resource;
    if (frame_is_open())
        resource_forget_frame(resource);
    if (resource->memory && resource->memory->is_sparse)
        objects_remove(&resource->memory->object);
    if (!range_is_empty(resource->addressed.range))
        intervals_remove(&object->device->addresses, &resource->addressed);
    memory_detach(resource);
    ownership_finish(&resource->ownership);
    while (before->twin != resource)
        before = before->twin;
    before->twin = resource->twin;
    resource->twin = resource;
}

void resource_init(LayerResource *resource, bool linear, VkSharingMode sharing)
{
    resource->twin = resource;
    resource->ownership.concurrent = sharing == VK_SHARING_MODE_CONCURRENT;
    resource->linear = linear;
    resource->object.snapshot = snapshot_resource;
    resource->object.finish = finish_resource;
}

static Phase phase_of(const LayerResource *resource)
{
    return frame_has_made(&resource->object) ? PHASE_FRAME : PHASE_CREATE;
}

void resource_bind(LayerResource *resource, VkDeviceMemory handle, VkDeviceSize offset)
{
    LayerMemory *memory = resource ? objects_find(resource->object.device, CLASS_VkDeviceMemory, HANDLE(handle)) : NULL;
    if (!memory || resource->memory)
        return;
    memory_attach(memory, resource, offset);
    if (frame_is_open())
        resource_record_placement(&resource->object, phase_of(resource));
}

void resource_set_address(LayerResource *buffer, VkDeviceAddress address)
{
    if (!buffer || buffer->address || !address)
        return;
    buffer->address = address;
    buffer->addressed.range = (Range){address, address + buffer->size};
    if (!range_is_empty(buffer->addressed.range))
        intervals_add(&buffer->object.device->addresses, &buffer->addressed);
    if (frame_is_open())
        record_address(buffer, phase_of(buffer));
}

uint64_t resource_usage(const LayerResource *buffer)
{
    const vkCreateBuffer_args *args = buffer->object.payload;
#ifdef VK_KHR_maintenance5
    const VkBufferUsageFlags2CreateInfoKHR *second =
        args ? chain_find(args->pCreateInfo->pNext, VK_STRUCTURE_TYPE_BUFFER_USAGE_FLAGS_2_CREATE_INFO_KHR) : NULL;
    if (second)
        return second->usage;
#endif
    const VkBufferCreateInfo *info = args ? args->pCreateInfo : buffer->object.create_info;
    return info ? info->usage : 0;
}

LayerResource *resource_at_address(const LayerDevice *device, VkDeviceAddress address)
{
    return resource_at_address_for(device, address, 0);
}

LayerResource *resource_at_address_for(const LayerDevice *device, VkDeviceAddress address, uint64_t usage)
{
    LayerResource *best = NULL;
    bool best_fits = false;
    for (Interval *it = NULL; (it = intervals_next(&device->addresses, it, (Range){address - 1, address + 1}));) {
        LayerResource *buffer = (LayerResource *)((char *)it - offsetof(LayerResource, addressed));
        if (!resource_is_usable(buffer))
            continue;
        bool fits = usage && resource_usage(buffer) & usage && it->range.end > address;
        if (!best || fits > best_fits || (fits == best_fits && it->range.end > best->addressed.range.end)) {
            best = buffer;
            best_fits = fits;
        }
    }
    return best;
}

void resource_mark_aliased(LayerResource *resource)
{
    if (!resource->in_frame.aliased)
        frame_note(&resource->object, CMD_note_alias, &(note_alias_args){0});
    resource->in_frame.aliased = true;
}
