/* The Analyzer's `find_shaders` for Vulkan: pipelines, their libraries, shader objects and execution sets. */
#pragma once

#include "analysis/tracking/event_shaders.h"

void vulkan_event_shaders_find(const Source *source, EventShaderVisitor *visit, void *user);
