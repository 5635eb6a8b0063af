/* Memory, and the buffers and images in it. All need objects_lock(). */
#pragma once

#include "capture/vulkan/objects.h"

typedef struct Resource Resource;

typedef struct Memory {
    Object object;
    VkMemoryPropertyFlags properties;
    uint8_t *mapped;   /* all of it, whatever range the program asked for */
    uint8_t *imported; /* the program's own memory, which it can write with no map */
    bool ever_mapped;
    bool shared;          /* with another process or API */
    uint64_t unmapped_at; /* by the objects' clock */
    Resource *resources;
    uint64_t bind_count;
    VkDeviceSize vacated_start, vacated_end; /* around all that destroyed resources had */
} Memory;

/* What the frame being captured has done with a resource. Zero between captures. */
typedef struct Usage {
    bool reached;
    bool aliased;
    bool overlaid;     /* by a resource of the other tiling, with which a replay shares no memory */
    bool overwritten;  /* through that one, since this one was last written */
    bool saved;        /* the replay has all the contents that it needs */
    bool owed;         /* but for what the host wrote, which the set-up cannot supply */
    bool written;      /* by the device */
    bool in_flight;    /* and in a replay it may still be writing */
    bool stale;        /* and the shadow has not caught up */
    bool checked;      /* its result is recorded */
    bool described;    /* an image's first layouts are recorded */
    bool blank;        /* and they say that it holds nothing */
    bool moved;        /* and have since changed */
    bool shadow_whole; /* else the shadow holds only the ranges of `known` */
    uint64_t compared; /* the submission for which it last was */
    uint8_t *shadow;   /* the bytes that the replay has */
    Map known;         /* from offset to size */
} Usage;

/* A buffer, or the start of an Image. */
struct Resource {
    Object object;
    Memory *memory; /* null before it is bound, after that is freed, and in a swapchain */
    VkDeviceSize offset, size;
    Resource *previous, *next; /* in the same memory */
    bool linear;               /* the host knows where its bytes lie */
    bool presentable;
    VkDeviceAddress address;
    Usage usage;
};

typedef struct Image {
    Resource resource;
    VkImageCreateInfo info; /* without its pointers */
    VkImageAspectFlags aspects;
    VkImageLayout layouts[]; /* as of the last submission */
} Image;

/* Of a buffer or an image. */
typedef struct View {
    Object object;
    Resource *resource;
    VkImageSubresourceRange range;
} View;

Image *image_add(Device *device, VkImage handle, const VkImageCreateInfo *info);
VkImageLayout *image_layout(Image *image, VkImageAspectFlags aspect, uint32_t level, uint32_t layer);
VkExtent3D image_extent(const Image *image, uint32_t level);
/* The layer copies out of every image that can be copied. Colour targets gain what the HUD adds to a swapchain's
 * too, since an imageless framebuffer does not say which of the two it is for. */
VkImageUsageFlags image_usage_with_transfer(VkImageUsageFlags usage);

static inline bool image_layout_holds_texels(VkImageLayout layout)
{
    return layout != VK_IMAGE_LAYOUT_UNDEFINED && layout != VK_IMAGE_LAYOUT_PREINITIALIZED;
}

static inline Image *resource_as_image(Resource *resource)
{
    return resource->object.class_index == CLASS_VkImage ? (Image *)resource : NULL;
}

static inline bool resource_is_usable(const Resource *resource)
{
    return resource && !resource->object.died && (resource->memory || resource->presentable);
}

/* Records where it lies, and its address. */
void resource_record_placement(Object *object, Phase phase);
/* The hook for vkMapMemory2 or vkUnmapMemory2, which the model may lack, or null. Needs no lock. */
PFN_vkVoidFunction memory_hook(const char *name);
void memory_detach(Resource *resource);
/* The memory's bytes, or null. Every success is followed by memory_close() before the lock is let go. */
uint8_t *memory_open(Memory *memory);
void memory_close(Memory *memory);
