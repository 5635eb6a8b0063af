/* What the inspection reads in a shader's SPIR-V, and the one change that it makes there. Sizes are in bytes. */
#pragma once

#include "inspect/vulkan/recordings.h"

/* What shaders may write, besides their outputs. */
typedef struct {
    VkShaderStageFlags stages;  /* that store to an image or a buffer */
    uint64_t images[MOST_SETS]; /* a bit for each binding, modulo 64, that has storage images which they may write */
} HarnessStores;

/* Adds those of the code, which is for this stage. */
void spirv_find_stores(const uint32_t *code, size_t size, VkShaderStageFlags stage, HarnessStores *stores);
/* A copy whose transform feedback is the position alone, in buffer 0; null if it has no position, or several streams.
 * It sets the size, and the caller frees the copy. */
uint32_t *spirv_feed_back_position(const uint32_t *code, size_t *size, const char *entry);
