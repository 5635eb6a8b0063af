#include "capture/vulkan/objects/resource.h"

#include "capture/vulkan/objects/frame.h"

#include <stdlib.h>

static void record_address(const LayerResource *buffer, Phase phase)
{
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
    free(resource->in_frame.shadow);
    map_finish(&resource->in_frame.known);
    resource->in_frame = (ResourceInFrame){0};
}

static void finish_resource(LayerObject *object)
{
    LayerResource *resource = (LayerResource *)object, *before = resource;
    resource_forget_frame(resource);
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
    resource_record_placement(&resource->object, phase_of(resource));
}

void resource_set_address(LayerResource *buffer, VkDeviceAddress address)
{
    if (!buffer || buffer->address)
        return;
    buffer->address = address;
    if (frame_is_open())
        record_address(buffer, phase_of(buffer));
}
