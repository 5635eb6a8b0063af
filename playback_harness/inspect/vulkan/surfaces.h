/* The images that events write, and their names. */
#pragma once

#include "vulkan/resources.h"

/* One level of one layer. */
typedef struct {
    HarnessVkImage *image; /* null for none */
    uint32_t level, layer;
} HarnessVkSurface;

/* None for a null view, and for one that has been destroyed. */
HarnessVkSurface surfaces_of_view(VkImageView view);
void surfaces_name(HarnessVkSurface surface, char *name, size_t size);
