/* Copies images and buffers out in the middle of a frame, into memory that is read once the frame has run. */
#pragma once

#include "inspect/targets.h"
#include "inspect/vulkan/surfaces.h"

/* Gives every image and buffer the usage to be copied from. Call once, before the instance is made. */
void readback_track(void);
/* These record copies, outside any pass, and readback_deliver() hands them on once they have run. */
void readback_look(VkCommandBuffer commands, HarnessVkSurface surface, const HarnessLook *look);
void readback_dump(VkCommandBuffer commands, const HarnessDevice *device);
bool readback_has_room(void);
void readback_deliver(void);
