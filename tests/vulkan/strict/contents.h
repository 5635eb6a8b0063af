/* Follows layouts, owners and aliases in the order of execution, and poisons what each use makes undefined.
 * What shaders and the host read or write is not seen. */
#pragma once

#include "tests/vulkan/strict/poison.h"

typedef enum UseKind {
    USE_IMAGE_READ,    /* in the layout `from` */
    USE_IMAGE_WRITE,   /* likewise */
    USE_IMAGE_BARRIER, /* with a change of layout or of family */
    USE_IMAGE_LAYOUT,  /* a render pass leaves it as `to` */
    USE_IMAGE_DISCARD, /* DONT_CARE, within `area` */
    USE_BUFFER_READ,
    USE_BUFFER_WRITE,
    USE_BUFFER_BARRIER, /* with a change of family */
    USE_SHADERS,        /* which may write what they can reach */
} UseKind;

typedef struct Use {
    UseKind kind;
    Slot *slot;
    VkImage image;
    VkImageSubresourceRange range;
    VkImageLayout from, to;
    bool is_attachment;
    uint64_t locations; /* a hash of the sample locations of a barrier; never 0 */
    VkRect2D area;
    VkBuffer buffer;
    VkDeviceSize offset, size;
    uint32_t giver, taker; /* the families of a barrier */
} Use;

/* A queue of this family is about to execute the use. */
void contents_apply(const Use *use, uint32_t family);
