/* Which events submitted work is waiting for the host to set. The layer must not wait for such work. All need
 * objects_lock(). */
#pragma once

#include "capture/vulkan/recording.h"

typedef struct Event {
    Object object;
    bool awaited;        /* by submitted work, and only the host can set it */
    bool set_by_command; /* since the host last did */
} Event;

void events_note_submission(const Recording *recording);
void events_note_host_set(Device *device, VkEvent handle);
bool events_any_awaited(const Device *device);
