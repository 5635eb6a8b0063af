/* Waits for events that were set in an earlier frame.
 *
 * A wait must match the command that set its event, and a replay lacks that command; nor can the host set a device-only
 * event in its place. The earlier frame's work is all done, though, so such a wait becomes a plain barrier. Within a
 * render pass, where a wait can change no layout and a barrier is not allowed, it is dropped. */
#pragma once

#include "serializer/capture.h"

void events_rewrite_waits(Capture *capture);
