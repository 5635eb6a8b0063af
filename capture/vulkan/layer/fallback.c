#include "capture/vulkan/layer/fallback.h"

#include "capture/vulkan/objects/frame.h"
#include "capture/vulkan/objects/lifetime.h"
#include "capture/vulkan/objects/queues.h"

void fallback_unsupported(const LayerCall *call)
{
    queues_forward(call);
    objects_lock();
    frame_report_unsupported(call->command);
    /* With no payload, any use of it in a frame is reported. */
    lifetime_add_output(call, sizeof(LayerObject));
    objects_unlock();
}

void fallback_unknown(const LayerCall *call)
{
    frame_note_unknown_command(COMMAND(call->command)->name);
    queues_forward(call);
    objects_lock();
    lifetime_add_output(call, sizeof(LayerObject));
    objects_unlock();
}
