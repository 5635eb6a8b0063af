/* Semaphores, fences and events. A replay has one thread, so whatever the program learns of the device's progress is
 * recorded as a wait. */
#pragma once

#include "capture/vulkan/objects/objects.h"

typedef struct LayerSemaphore {
    LayerObject object;
    bool timeline;
    bool signalled;             /* binary: a signal has been submitted, and no wait for it */
    bool from_acquire;          /* and the presentation engine gives it */
    uint64_t promised, awaited; /* timeline: the highest values that were submitted */
    uint64_t scheduled;         /* and the highest that it is known to reach with no further signal (order.h) */
} LayerSemaphore;

typedef struct LayerEvent {
    LayerObject object;
    bool awaited;        /* submitted work waits for it, and only the host can set it */
    bool set_by_command; /* submitted work has set it since the host last did */
} LayerEvent;

typedef struct LayerFence {
    LayerObject object;
    bool presented; /* a present is to signal it, or has, since it was last reset */
} LayerFence;

/* Whether submitted work waits for something that the program has yet to do. The layer must not wait for such work. */
bool sync_is_stalled(LayerDevice *device);
/* The same, for events alone. */
bool sync_awaits_event(const LayerDevice *device);

/* What is recorded next must not come before the end of this submission, or of any earlier one. The program may know
 * that with no call, from a word that the device wrote. The serializer adds a wait if no recorded one sees to it. */
void sync_record_use(LayerDevice *device, uint64_t submission);

/* A timeline's value, as the driver has it. */
uint64_t sync_value(const LayerSemaphore *semaphore);
/* A wait or a signal has been submitted. `value` is ignored for a binary semaphore. The handle may be null. */
void sync_note_wait(LayerDevice *device, VkSemaphore handle, uint64_t value);
LayerSemaphore *sync_note_signal(LayerDevice *device, VkSemaphore handle, uint64_t value);
/* Changes `awaited`, which the device counts. */
void sync_set_awaited(LayerEvent *event, bool awaited);
/* A present signals this fence, which may be null. A replay does so at once. */
void sync_note_present_fence(LayerDevice *device, VkFence handle);
/* The host sets an event. */
void sync_note_event_set(LayerDevice *device, VkEvent handle);

/* The first is for any class. A replay waits before either for the submissions that use the object. */
Handler sync_destroy, sync_reset_event;
Handler sync_create, sync_reset_fences, sync_observe_fences, sync_observe_semaphores, sync_observe_event;
