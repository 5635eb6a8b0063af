/* What a shader reads of its command buffer's push constants, and through descriptors. One thread. */
#pragma once

#include "analysis/replay/buffer_reads.h"
#include "analysis/tracking/draw_data.h"
#include "analysis/vulkan/pipelines.h"

enum { VULKAN_STAGE_BITS = 14 };

/* Of one recording. Zeroed at first. */
typedef struct PushConstants {
    GByteArray *bytes[VULKAN_STAGE_BITS], *is_set[VULKAN_STAGE_BITS]; /* by the number of the stage's bit */
    bool hidden; /* some were given in a way that is not followed */
} PushConstants;

/* A block whose bytes lie in a buffer. */
typedef struct BoundBlock {
    const ShaderResource *resource;
    const char *name;
    const Object *buffer;
    uint64_t offset, size;
} BoundBlock;

typedef struct ShaderData {
    DrawData *data;
    const VulkanTracker *tracker;
    GHashTable *decoded, *images; /* a hash of what they come from, to items */
} ShaderData;

void shader_data_init(ShaderData *shared, DrawData *data, const VulkanTracker *tracker);
void shader_data_finish(ShaderData *shared);

/* Give it each call that pushes constants. */
void push_constants_follow(PushConstants *constants, const Source *source, const Call *call);
void push_constants_finish(PushConstants *constants);

/* These append to `parts`, which holds a reference to each of its arrays of DrawItem. Many draws share those. */

void shader_data_add_pushed(ShaderData *shared, const PushConstants *constants, uint32_t stage,
                            const ShaderResource *resource, GPtrArray *parts);
/* As the sets stand now. What lies in a buffer is appended to `blocks`, as BoundBlock. */
void shader_data_add_descriptors(ShaderData *shared, const BindPointState *bound, const ShaderResource *resource,
                                 GPtrArray *parts, GArray *blocks);
/* False while that needs more reads. */
bool shader_data_add_block(ShaderData *shared, const BoundBlock *block, BufferReads *reads, uint32_t event,
                           GPtrArray *parts);
/* Call before shader_data_add_descriptors(), if any set or view may have changed. */
void shader_data_forget_sets(ShaderData *shared);
