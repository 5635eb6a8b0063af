/* Begins the watching of OpenGL's events, which are answered at once. */
#include "core/api.h"
#include "core/options.h"
#include "inspect/api.h"
#include "inspect/gl/draws.h"
#include "inspect/gl/items.h"
#include "inspect/gl/meshes.h"
#include "inspect/gl/targets.h"
#include "inspect/gl/uploads.h"

void harness_api_watch(void)
{
    const HarnessOptions *options = &harness_options;
    harness_items_open();
    harness_draws_track();
    harness_targets_track();
    if (options->values || options->touches)
        harness_uploads_track();
    if (options->catches_meshes || options->touches)
        harness_meshes_track();
}

bool harness_api_is_event(const char *call, void *stream)
{
    (void)stream;
    bool is_event = harness_draws_begin_event(call);
    if (is_event)
        harness_targets_begin_event();
    return is_event;
}

bool harness_api_arrives_later(void)
{
    return harness_draws_is_intercepted() || harness_targets_are_named();
}

bool harness_api_has_room(void)
{
    return true;
}

void harness_api_deliver(void)
{
    harness_items_flush();
    harness_api_wait();
}

void harness_api_end_event(void)
{
    if (harness_options.values || harness_options.touches)
        harness_targets_end_event();
}
