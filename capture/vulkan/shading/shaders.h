/* Shader objects. Each is kept with a call that makes it alone, from SPIR-V. Those that were linked must be made
 * together, so each is taken from a LinkedShaders, which lasts as long as any of them. */
#pragma once

#include "capture/vulkan/base/dispatch.h"

Handler shaders_create, shaders_get_binary;
