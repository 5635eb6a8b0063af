/* A program may destroy a pipeline layout and then submit a command buffer that names it. A replay records the commands
 * at the submission, so such a layout is kept for as long as the buffer can be submitted. */
#pragma once

#include "capture/vulkan/commands/recording.h"
#include "capture/vulkan/objects/sets.h"

/* The layout that had this handle when the command buffer was ended, or null. */
LayerObject *pipeline_layouts_find(const LayerRecording *recording, uint64_t handle);
/* In a capture, its set layout of this number, or null. The pipeline layout may be null. */
LayerSetLayout *pipeline_layouts_set(const LayerObject *layout, uint32_t number);

Handler pipeline_layouts_destroy;
