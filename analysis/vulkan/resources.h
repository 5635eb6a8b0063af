/* The sizes and formats of Vulkan's images and buffers. */
#pragma once

#include "analysis/reader/source.h"
#include "analysis/tracking/resource.h"

/* `resources` is zeroed, and indexed by Object.index. */
void vulkan_resources_find(const Source *source, ResourceSummary *resources);
