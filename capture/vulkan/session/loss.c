#include "capture/vulkan/session/loss.h"

#include "capture/vulkan/objects/frame.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>

static bool claim(LayerDevice *device)
{
    return atomic_compare_exchange_strong(&device->loss, &(DeviceLoss){LOSS_MET}, LOSS_REPORTED);
}

void loss_record(LayerDevice *device)
{
    if (claim(device))
        frame_note(device->object, CMD_note_device_lost,
                   &(note_device_lost_args){device->submissions, device->finished});
}

void loss_report(const Backend *backend, LayerDevice *device)
{
    uint64_t frame = session_cut_short(backend);
    if (!claim(device) || !frame)
        return;
    char text[256];
    snprintf(text, sizeof text,
             "the device was lost in frame %" PRIu64 ", or by the work of one just before, which was not being "
             "captured; to get that frame, run again with --frame",
             frame);
    session_tell(text);
}
