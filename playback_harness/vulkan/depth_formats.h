/* Stands another depth format in for one that the device lacks, and says so. It lies below the rest of the harness,
 * which sees only the program's formats. depth_copies.h converts the texels, and stencil_format.h hides the depth that
 * a stencil gains. */
#pragma once

#include "vulkan/devices.h"

/* Intercepts the commands that it follows. Call once, before the instance is made and before any other module does. */
void depth_formats_track(void);
/* The format that the driver is given; mostly the same. */
VkFormat depth_formats_on(const HarnessDevice *device, VkFormat format);
/* Whether any format has had a stand-in so far. */
bool depth_formats_replaced(void);
