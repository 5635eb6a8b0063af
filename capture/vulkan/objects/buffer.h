/* Buffers and their views. Each gains the usage that the layer needs to copy out of it. */
#pragma once

#include "capture/vulkan/base/dispatch.h"

Handler buffer_create, buffer_create_view, buffer_bind, buffer_get_requirements;
Handler buffer_get_address;
