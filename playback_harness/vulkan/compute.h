/* The harness's own compute shaders. */
#pragma once

#include "vulkan/commands.h"

typedef struct {
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkPipeline pipeline;
} HarnessCompute;

/* `types` are those of set 0, from binding 0. The shader has `constants` bytes of push constants. */
HarnessCompute compute_create(VkDevice device, size_t code_size, const uint32_t *code, uint32_t type_count,
                              const VkDescriptorType *types, uint32_t constants);
void compute_destroy(VkDevice device, const HarnessCompute *compute);
