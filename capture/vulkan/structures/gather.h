/* Copies the instances that an array of pointers leads to. Only the device knows those pointers, so a shader does it.
 * It takes its arguments as specialization constants, which leaves the program's sets and push constants as they are.
 */
#pragma once

#include "capture/vulkan/base/dispatch.h"

/* Binds a new compute pipeline and runs it. Returns the pipeline for the caller to destroy, or null on failure. */
VkPipeline gather_record(LayerDevice *device, VkCommandBuffer commands, VkDeviceAddress pointers, uint32_t count,
                         VkDeviceAddress target);
