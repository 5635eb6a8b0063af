/* Pipelines and shader objects: which are bound, what they store to, and the variants that a draw is repeated with.
 * Variants are made with their original, since a description cannot be kept, and only for an option that needs them.
 * None writes colour, and each leaves the rest of what is written and tested to commands (states.h). */
#pragma once

#include "inspect/vulkan/spirv.h"

typedef enum {
    VARIANT_BARE,   /* without the fragment shader */
    VARIANT_MASKED, /* with it */
    VARIANT_CAUGHT, /* bare, and feeding its positions back */
    VARIANTS
} HarnessVariant;

/* What is bound at a point, taken together. */
typedef struct {
    VkShaderStageFlags stages;
    HarnessStores stores;
    /* False where the device lacks the means, or where to run the shaders again would repeat their stores. */
    bool has_variant[VARIANTS];
} HarnessBound;

/* Intercepts the commands that it follows. Call once, before the instance is made. */
void programs_track(void);
HarnessBound programs_bound(const HarnessRecording *recording, HarnessBindPoint point);
/* Binds a variant of what the frame has bound for graphics, or with VARIANTS that itself. */
void programs_bind(const HarnessRecording *recording, HarnessVariant variant);
