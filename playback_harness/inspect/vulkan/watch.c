/* Begins the watching of Vulkan's events, and gathers each frame's answers. */
#include "inspect/api.h"
#include "inspect/vulkan/passes.h"
#include "inspect/vulkan/placeholders.h"
#include "inspect/vulkan/readback.h"
#include "inspect/vulkan/storage.h"
#include "inspect/vulkan/targets.h"
#include "inspect/vulkan/timers.h"
#include "inspect/vulkan/undefined.h"

void harness_api_watch(void)
{
    recordings_track();
    readback_track();
    targets_track();
    storage_track();
    passes_track();
    timers_track();
    placeholders_track();
    undefined_track();
}

/* Vulkan cannot be asked for its state. */
void harness_api_describe(int event)
{
    (void)event;
}

void harness_api_end_event(void)
{
}

void harness_api_probe(int event, int x, int y)
{
    (void)event, (void)x, (void)y;
}

void harness_api_catch_mesh(int event)
{
    (void)event;
}

void harness_api_read_buffer(int n, const char *v, uint64_t o, uint64_t s)
{
    (void)n, (void)v, (void)o, (void)s;
}

HarnessTarget *harness_api_images_of(const char *v, size_t *count)
{
    (void)v, *count = 0;
    return NULL;
}

void harness_api_deliver(void)
{
    wait_for_devices();
    readback_deliver();
    timers_deliver();
    targets_end_frame();
}
