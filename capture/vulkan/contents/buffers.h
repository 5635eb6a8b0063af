/* The first contents of buffers, and the results that a frame leaves in them. */
#pragma once

#include "capture/vulkan/objects/resource.h"

bool buffers_is_host_coherent(const LayerResource *resource);
void buffers_save(LayerResource *buffer, Phase phase);
/* Returns why not, or null. */
const char *buffers_record_result(LayerResource *buffer);
