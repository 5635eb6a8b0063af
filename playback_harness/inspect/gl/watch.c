/* Begins the watching of OpenGL's events. */
#include "inspect/api.h"
#include "inspect/events.h"
#include "inspect/gl/targets.h"

/* Nothing can be read or timed between glBegin and glEnd, so that event starts here. */
static void begin_primitive(GLenum mode)
{
    if (!harness_watching || !harness_targets_begin_primitive() || harness_events_open())
        glBegin(mode);
}

INTERCEPTOR(epoxy_glBegin, begin_primitive(mode), GLenum mode)

void harness_api_watch(void)
{
    harness_targets_track();
    INTERCEPT(epoxy_glBegin);
}
