/* Buffers, images and views: what they need of memory, where they are bound, and the state of their contents.
 *
 * An optimally tiled image that may have aliases is given hidden memory of its own, so that nothing can read its texels
 * through another resource, and so that it can be poisoned while an alias is not. */
#pragma once

#include "tests/vulkan/strict/memory.h"

#define NO_FAMILY VK_QUEUE_FAMILY_IGNORED
/* Two layouts of the layer's own: one that passes for any, and that of an image whose alias has been written. */
#define LAYOUT_UNKNOWN ((VkImageLayout)(VK_IMAGE_LAYOUT_MAX_ENUM - 1))
#define LAYOUT_DEAD ((VkImageLayout)(VK_IMAGE_LAYOUT_MAX_ENUM - 2))

typedef struct Ownership {
    uint32_t family, released_to; /* or NO_FAMILY */
    uint64_t since;               /* by the count of uses */
} Ownership;

typedef struct Resource {
    struct Resource *next; /* in its memory */
    Memory *memory;        /* null if it has none */
    VkDeviceSize offset, size;
    bool is_image, exclusive;
    bool shaders_write; /* which the layer does not see */
} Resource;

typedef struct Buffer {
    Resource resource;
    VkBuffer handle;
    VkDeviceSize size;
    /* Only the range that was last written or handed over has a known owner. */
    VkDeviceSize owned_offset, owned_size;
    Ownership owner;
} Buffer;

typedef struct Subresource {
    VkImageLayout layout;
    Ownership owner;
    uint64_t locations; /* as in a Use: of its transitions since it was drawn; 0 if any will do */
    bool is_drawn;      /* since a copy last wrote it */
} Subresource;

/* Images that the specification has read their memory alike share this. */
typedef struct ImageState {
    unsigned users;
    bool live; /* it has been written since an alias was */
    size_t count;
    Subresource subresources[];
} ImageState;

typedef struct Image {
    Resource resource;
    VkImage handle;
    VkImageCreateInfo info; /* with no pointers */
    VkImageAspectFlags aspects;
    VkDeviceMemory hidden_memory;
    bool bytes_poisoned; /* those that it seems to lie in, if it has hidden memory */
    ImageState *state;   /* null if the host or another process can change its layout unseen */
} Image;

typedef struct View {
    VkImage image;
    VkImageSubresourceRange range; /* counted out, with all of the image's aspects; of a 3D image, layers are slices */
} View;

extern const Entry resources_entries[];

Subresource *resources_subresource(const Image *image, VkImageAspectFlags aspect, uint32_t level, uint32_t layer);
VkExtent3D resources_extent(const Image *image, uint32_t level);
