/* Queries. A replay begins with all of them reset, since nothing can give one a value. A result from before the frame
 * is asked for here instead, and written where the frame would have copied it. */
#pragma once

#include "capture/vulkan/base/dispatch.h"

/* Takes note of a submitted command that is about to be recorded for the command buffer with this id. Returns true if
 * it has recorded other commands in its place. */
bool queries_intercept(LayerDevice *device, uint32_t command, void *payload, uint64_t command_buffer);

Handler queries_create_pool, queries_reset, queries_get_results;
