/* The SPIR-V behind each shader binary that this process has saved. A binary is the driver's own bytes, and no project
 * holds one. What is kept is bounded, and past that a binary stays unknown. Both need objects_lock(). */
#pragma once

#include "common/model/vulkan_model.h"

#ifdef VK_EXT_shader_object

void binaries_add(const void *binary, size_t size, const VkShaderCreateInfoEXT *source);
/* Replaces the binary in `info` with its code, entry point and constants, which last as long as the process. False if
 * it is not known. */
bool binaries_translate(VkShaderCreateInfoEXT *info);

#endif
