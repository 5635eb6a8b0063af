/* Pipelines and shader objects as draws use them: with the parts of their libraries, and with what each shader reads.
 * All that is returned lasts until vulkan_pipelines_finish(). One thread. */
#pragma once

#include "analysis/shader/spirv_layout.h"
#include "analysis/vulkan/tracker.h"

typedef struct ShaderInterface {
    bool is_known;     /* else both arrays are empty */
    GArray *resources; /* ShaderResource */
    GArray *inputs;    /* ShaderInput, by location */
} ShaderInterface;

typedef struct VulkanShader {
    uint32_t stage;                   /* VkShaderStageFlagBits */
    const Value *code;                /* may be null */
    const Value *info;                /* which has its entry point and its specialization */
    const ShaderInterface *interface; /* null until it is asked for */
} VulkanShader;

/* A shader object counts as one with a single shader, and no parts. */
typedef struct VulkanPipeline {
    const Object *object;
    GPtrArray *shaders; /* VulkanShader */
    GPtrArray *parts;   /* Value: the create info of each library, and then its own */
} VulkanPipeline;

typedef struct VulkanPipelines {
    Arena arena;
    const VulkanTracker *tracker;
    GHashTable *made, *interfaces;
} VulkanPipelines;

void vulkan_pipelines_init(VulkanPipelines *pipelines, const VulkanTracker *tracker);
void vulkan_pipelines_finish(VulkanPipelines *pipelines);

/* What this call made; null for null. The first question must come while the variables that the call names still hold
 * the same modules and libraries. */
const VulkanPipeline *vulkan_pipelines_get(VulkanPipelines *pipelines, Call *creation);
const ShaderInterface *vulkan_pipelines_interface(VulkanPipelines *pipelines, VulkanShader *shader);
/* "vertex", "closest hit". */
const char *vulkan_pipelines_stage_name(uint32_t stage);
