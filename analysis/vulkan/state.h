/* A command buffer's pass and fixed-function state as named values: a pipeline's own, with what commands have set in
 * the place of its dynamic parts. Keys are the names of the members of a pipeline's create info. One thread. */
#pragma once

#include "analysis/tracking/draw_data.h"
#include "analysis/vulkan/pipelines.h"

/* What all recordings share. */
typedef struct VulkanStates {
    Arena arena;
    DrawData *data;
    GHashTable *pipelines;
} VulkanStates;

/* Of one recording. */
typedef struct VulkanState {
    VulkanStates *shared;
    GPtrArray *dynamic, *pass;
    uint32_t subpass;
} VulkanState;

/* What the reading of vertices needs of a draw's state. */
typedef struct VulkanAssembly {
    uint64_t topology; /* UINT64_MAX if it is not known */
    bool restarts, has_dynamic_input, has_dynamic_strides;
} VulkanAssembly;

void vulkan_states_init(VulkanStates *states, DrawData *data);
void vulkan_states_finish(VulkanStates *states);
void vulkan_state_init(VulkanState *state, VulkanStates *shared);
void vulkan_state_finish(VulkanState *state);

/* Give it each call that is recorded. */
void vulkan_state_follow(VulkanState *state, const Call *call);
/* These append items. The pipeline is null for shader objects, with which all state is dynamic. */
void vulkan_state_add_pass(const VulkanState *state, GArray *items);
VulkanAssembly vulkan_state_add_draw(VulkanState *state, const VulkanPipeline *pipeline, GArray *items);
