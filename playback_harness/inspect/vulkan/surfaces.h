/* The images that events write, as the harness's core knows them. */
#pragma once

#include "inspect/targets.h"
#include "vulkan/resources.h"

/* One aspect of one level of one layer, or of one slice of a volume. */
typedef struct {
    HarnessVkImage *image; /* null for none */
    VkImageAspectFlags aspect;
    uint32_t level, layer;
} HarnessVkSurface;

/* The view's first layer, and how many it has. None for a null view, and for one that has been destroyed. */
HarnessVkSurface surfaces_of_view(VkImageView view, VkImageAspectFlags aspect, uint32_t *layers);
/* How many layers or slices a level has. */
uint32_t surfaces_layers(const HarnessVkImage *image, uint32_t level);
/* Null for one of the harness's own images. */
const char *surfaces_variable(const HarnessVkImage *image);
HarnessTarget surfaces_target(HarnessVkSurface surface);
/* None if the image has been destroyed. */
HarnessVkSurface surfaces_of_target(const HarnessTarget *target);
/* Every surface of the image. The caller frees them. */
HarnessTarget *surfaces_all(HarnessVkImage *image, size_t *count);

/* Tells the core that the image, and so each other in its memory, may have been written. It may be null. */
void surfaces_disturb(const HarnessVkImage *image, HarnessCause cause);
/* Only the others. */
void surfaces_disturb_aliases(const HarnessVkImage *image);
