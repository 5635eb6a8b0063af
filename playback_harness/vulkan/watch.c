/* Watching events. */
#include "backend_vulkan.h"

void harness_api_watch(void)
{
    harness_fail("a Vulkan replay cannot stop at, time or dump events");
}

bool harness_api_is_event(const char *call, void *stream)
{
    (void)call, (void)stream;
    return true;
}

bool harness_api_look(const HarnessLook *look)
{
    (void)look;
    return false;
}

void harness_api_start_timer(int event)
{
    (void)event;
}

void harness_api_stop_timer(int event)
{
    (void)event;
}

void harness_api_describe(void)
{
}

void harness_api_dump(void)
{
}

void harness_api_deliver(void)
{
}
