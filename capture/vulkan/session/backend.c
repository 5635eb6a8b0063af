#include "capture/vulkan/session/backend.h"

#include "capture/vulkan/commands/order.h"
#include "capture/vulkan/commands/recording.h"
#include "capture/vulkan/contents/contents.h"
#include "capture/vulkan/contents/outcome.h"
#include "capture/vulkan/contents/transfer.h"
#include "capture/vulkan/objects/frame.h"
#include "capture/vulkan/objects/lifetime.h"
#include "capture/vulkan/objects/pools.h"
#include "capture/vulkan/objects/sync.h"
#include "capture/vulkan/reach/reach.h"
#include "capture/vulkan/session/host_copies.h"
#include "capture/vulkan/session/loss.h"

#include <stdio.h>

static const char *find_obstacle(void)
{
    bool stalled = false, any_lost = false, all_lost = true;
    objects_lock();
    size_t cursor = 0;
    for (LayerDevice *device; (device = dispatch_next_device(&cursor));) {
        stalled |= !device->loss && sync_is_stalled(device);
        any_lost |= device->loss != LOSS_NONE;
        all_lost &= device->loss != LOSS_NONE;
    }
    objects_unlock();
    if (any_lost && all_lost)
        return "the device was lost, and the program has made no other";
    return stalled ? "submitted work waits on an event or timeline semaphore that has yet to be signalled" : NULL;
}

static void begin(void)
{
    objects_lock();
    host_copies_wait();
    size_t cursor = 0;
    for (LayerDevice *device; (device = dispatch_next_device(&cursor));) {
        order_advance(device);
        device->busy = true;
        device->submissions = device->finished = 0;
        if (!device->loss && !transfer_wait_idle(device))
            spool_abandon(device->loss
                              ? "the device was lost before the frame began; capture the frames before it"
                              : "the work that was submitted before the frame did not finish; try another frame");
    }
    sharing_stop();
    pools_number_sets();
    frame_open();
    recording_empty_cache();
    lifetime_snapshot();
    pools_snapshot_sets();
    objects_unlock();
}

static void describe_product(const LayerProduct *product, const char *name_key, const char *version_key)
{
    char version[16];
    snprintf(version, sizeof version, "%u", product->version);
    if (product->name[0]) {
        spool_note(&vulkan_api, name_key, product->name);
        spool_note(&vulkan_api, version_key, version);
    }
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
    describe_product(&device->instance->application, "application", "application_version");
    describe_product(&device->instance->engine, "engine", "engine_version");
}

static void end(Boundary boundary)
{
    objects_lock();
    const LayerDevice *busiest = NULL;
    bool lost = false;
    size_t cursor = 0;
    for (LayerDevice *device; (device = dispatch_next_device(&cursor));) {
        if (!busiest || device->submissions > busiest->submissions)
            busiest = device;
        reach_end_device(device);
        contents_end_frame(device, boundary != BOUNDARY_PRESENT && !device->loss);
        lost |= device->loss == LOSS_MET;
        loss_record(device);
        /* A replay would wait for ever. */
        if (!device->loss && sync_awaits_event(device))
            spool_abandon("the frame's work waits for an event that is set only after the frame; try another frame");
        transfer_finish(device);
    }
    /* A replay takes the physical device that is described. */
    if (busiest)
        describe_driver(busiest);
    if (boundary != BOUNDARY_PRESENT && !lost && !outcome_has_results())
        spool_warn(&vulkan_api, WARNING_NO_REFERENCE,
                   "the frame shows nothing, and writes nothing that can be compared");
    reach_end_frame();
    frame_close();
    sharing_resume();
    objects_unlock();
}

const Backend vulkan_backend = {.api = &vulkan_api, .obstacle = find_obstacle, .begin = begin, .end = end};
