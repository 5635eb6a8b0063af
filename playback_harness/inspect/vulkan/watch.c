/* Begins the watching of Vulkan's events, and gathers each frame's answers. */
#include "inspect/api.h"
#include "inspect/vulkan/copies.h"
#include "inspect/vulkan/features.h"
#include "inspect/vulkan/passes.h"
#include "inspect/vulkan/pauses.h"
#include "inspect/vulkan/placeholders.h"
#include "inspect/vulkan/programs.h"
#include "inspect/vulkan/readback.h"
#include "inspect/vulkan/repeats.h"
#include "inspect/vulkan/states.h"
#include "inspect/vulkan/storage.h"
#include "inspect/vulkan/subpasses.h"
#include "inspect/vulkan/timers.h"
#include "inspect/vulkan/undefined.h"

void harness_api_watch(void)
{
    features_track();
    recordings_track();
    readback_track();
    programs_track();
    states_track();
    storage_track();
    passes_track();
    subpasses_track();
    pauses_track();
    copies_track();
    repeats_track();
    placeholders_track();
    undefined_track();
}

bool harness_api_has_room(void)
{
    return readback_has_room() && !pauses_have_miscounted();
}

/* Vulkan cannot be asked for its state. */
void harness_api_describe(int event)
{
    (void)event;
}

void harness_api_deliver(void)
{
    wait_for_devices();
    readback_deliver();
    timers_deliver();
    repeats_end_frame();
    pauses_end_frame();
}
