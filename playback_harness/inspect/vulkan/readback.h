/* The questions of a frame, and the memory that the device answers into. They are answered in their order, once the
 * frame has run. */
#pragma once

#include "vulkan/resources.h"

typedef struct {
    VkBuffer buffer;
    VkDeviceSize offset; /* a multiple of 16 */
    void *mapped;
} HarnessRoom;

/* Gives every image and buffer the usage to be copied from. Call once, before the instance is made. */
void readback_track(void);
/* Returns `size` zeroed bytes, which readback_deliver() passes to `answer` and then frees. */
void *readback_ask(void (*answer)(void *question), size_t size);
/* For copies and transform feedback to write. It lasts until the answers have been given. */
HarnessRoom readback_reserve(HarnessDevice *device, size_t size);
bool readback_has_room(void);
/* The devices must be idle. */
void readback_deliver(void);
