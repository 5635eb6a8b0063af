/* What the kit's files share among themselves. */
#pragma once

#include "tests/vulkan/kit/vulkan.h"

typedef struct KitShader {
    const char *name;
    const uint32_t *code;
    size_t size;
} KitShader;

/* Generated; ends with a null name. */
extern const KitShader kit_shaders[];
const KitShader *kit_find_shader(const char *name);

const char *kit_surface_extension(void);
void kit_open_descriptors(void);
void kit_open_pipelines(void);
