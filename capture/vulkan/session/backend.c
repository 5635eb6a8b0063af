#include "capture/vulkan/session/backend.h"

#include "capture/vulkan/commands/order.h"
#include "capture/vulkan/commands/recording.h"
#include "capture/vulkan/contents/contents.h"
#include "capture/vulkan/contents/outcome.h"
#include "capture/vulkan/contents/transfer.h"
#include "capture/vulkan/objects/frame.h"
#include "capture/vulkan/objects/lifetime.h"
#include "capture/vulkan/objects/sync.h"

#include <stdio.h>

static const char *find_obstacle(void)
{
    bool stalled = false;
    objects_lock();
    size_t cursor = 0;
    for (LayerDevice *device; (device = dispatch_next_device(&cursor));)
        stalled |= sync_is_stalled(device);
    objects_unlock();
    return stalled ? "submitted work waits on an event or timeline semaphore that has yet to be signalled" : NULL;
}

static void begin(void)
{
    objects_lock();
    size_t cursor = 0;
    for (LayerDevice *device; (device = dispatch_next_device(&cursor));) {
        order_advance(device);
        device->busy = true;
        if (!transfer_wait_idle(device))
            spool_abandon("the work that was submitted before the frame did not finish; try another frame");
    }
    frame_open();
    recording_empty_cache();
    lifetime_snapshot();
    objects_unlock();
}

static void describe_driver(const LayerDevice *device)
{
    const VkPhysicalDeviceProperties *properties = &device->properties;
    char text[64];
    snprintf(text, sizeof text, "0x%04x", properties->vendorID);
    spool_note(&vulkan_api, "vendor", text);
    spool_note(&vulkan_api, "vendor_id", text);
    snprintf(text, sizeof text, "0x%04x", properties->deviceID);
    spool_note(&vulkan_api, "device_id", text);
    spool_note(&vulkan_api, "renderer", properties->deviceName);
    snprintf(text, sizeof text, "Vulkan %u.%u.%u", VK_API_VERSION_MAJOR(properties->apiVersion),
             VK_API_VERSION_MINOR(properties->apiVersion), VK_API_VERSION_PATCH(properties->apiVersion));
    spool_note(&vulkan_api, "version", text);
}

static void end(Boundary boundary)
{
    objects_lock();
    bool described = false;
    size_t cursor = 0;
    for (LayerDevice *device; (device = dispatch_next_device(&cursor));) {
        if (device->transfer && !described)
            describe_driver(device);
        described |= device->transfer != NULL;
        contents_end_frame(device, boundary != BOUNDARY_PRESENT);
        /* A replay would wait for ever. */
        if (sync_awaits_event(device))
            spool_abandon("the frame's work waits for an event that is set only after the frame; try another frame");
        transfer_finish(device);
    }
    if (boundary != BOUNDARY_PRESENT && !outcome_has_results())
        spool_warn(&vulkan_api, WARNING_NO_REFERENCE,
                   "the frame shows nothing, and writes nothing that can be compared");
    frame_close();
    objects_unlock();
}

const Backend vulkan_backend = {.api = &vulkan_api, .obstacle = find_obstacle, .begin = begin, .end = end};
