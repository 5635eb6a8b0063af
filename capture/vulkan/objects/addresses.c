#include "capture/vulkan/objects/addresses.h"

#include "capture/vulkan/base/payload.h"
#include "capture/vulkan/objects/frame.h"

static Map resolved; /* from an address to the handle of its buffer, and from its complement to that buffer's id */

static LayerResource *buffer_known_for(const LayerDevice *device, VkDeviceAddress address)
{
    LayerResource *buffer = objects_find(device, CLASS_VkBuffer, (uintptr_t)map_get(&resolved, address));
    return resource_is_usable(buffer) && buffer->object.id == (uintptr_t)map_get(&resolved, ~address) ? buffer : NULL;
}

LayerResource *addresses_resolve(LayerDevice *device, VkDeviceAddress address, uint64_t usage)
{
    LayerResource *buffer = address ? resource_at_address_for(device, address, usage) : NULL;
    if (!buffer || buffer == buffer_known_for(device, address))
        return buffer;
    if (!map_put(&resolved, address, (void *)(uintptr_t)buffer->object.handle) ||
        !map_put(&resolved, ~address, (void *)(uintptr_t)buffer->object.id))
        spool_abandon("memory ran out; try again with more");
    frame_record_ids(frame_tag(NULL, PHASE_STATE), CMD_note_address_argument,
                     &(note_address_argument_args){ID(VkBuffer, buffer), address - buffer->address, address});
    return buffer;
}

static void resolve_if_new(uint64_t *address, __attribute__((unused)) const Field *field, void *device)
{
    if (!buffer_known_for(device, *address))
        addresses_resolve(device, *address, 0);
}

void addresses_resolve_all(LayerDevice *device, uint32_t command, void *payload)
{
    if (resource_any_address(device))
        payload_visit_addresses(COMMAND(command), payload, resolve_if_new, device);
}

void addresses_end_frame(void)
{
    map_finish(&resolved);
}
