/* What buffers and images have in common: their place in memory, and their use by the frame being captured. */
#pragma once

#include "capture/vulkan/base/spans.h"
#include "capture/vulkan/objects/memory.h"
#include "capture/vulkan/objects/ownership.h"
#include "common/wire/spool.h"

/* How a command uses a resource. With none of these, it only changes an image's layout. */
enum ResourceUse {
    USE_READ = 1 << 0,
    USE_WRITE = 1 << 1,
    USE_REPLACE = 1 << 2,  /* writes all of it, and reads nothing first */
    USE_DISCARD = 1 << 3,  /* says that the contents do not matter, though drivers may keep them */
    USE_STREAMED = 1 << 4, /* data of the kind that programs write anew for each frame */
    USE_GUESSED = 1 << 5,  /* the command uses some of the range, and which part is not known */
    USE_AHEAD = 1 << 6,    /* the use is yet to come, and the range is only fetched for it */
    USE_UNREAD = 1 << 7,   /* an image is bound but may be dead, so it is not read for this use */
    USE_COPIED = 1 << 12,  /* the bytes are only copied to another buffer */
};

/* What the frame being captured has done with a resource, as contents/ follows it. Zero between captures. */
typedef struct ResourceInFrame {
    bool reached;         /* a submission of the frame uses the resource */
    bool aliased;         /* a replay gives it and another resource one memory */
    bool written;         /* the device has written to it */
    bool result_recorded; /* what it holds after the frame is recorded */
    uint64_t used_by;     /* the last submission that reached it */

    /* An image */
    bool saved;               /* the replay has all the first contents that it needs */
    bool named;               /* a command or a shader uses this very image, so the program takes it to be alive */
    bool host_writes_unsaved; /* the set-up cannot supply what the host wrote, so the frame must */
    bool layouts_recorded;    /* its first layouts are recorded */
    bool had_layouts;         /* those layouts say that the image holds something */
    bool transitioned;        /* the frame has changed those layouts */
    uint8_t *copy;            /* of a linear one: the bytes that the replay has at this point of the frame */

    /* A buffer. Its bytes are followed in its memory's shadow (contents/shadow.h). */
    bool refilled;          /* the reset is to give it its first contents again */
    Spans compared;         /* by offset in the memory, the last submission that reached them */
    Spans awaited, results; /* by offset in the buffer: what waiting work reads, and what the device may have written */
    bool gives_descriptors; /* the frame copies from it to a descriptor buffer */
    uint64_t first_contents; /* the position (objects/frame.h) of what the set-up gives it, or 0 */
    uint64_t addressed_from; /* a call at an earlier position comes before the replay has its address */
} ResourceInFrame;

/* A buffer, or the start of an image. */
struct LayerResource {
    LayerObject object;
    LayerMemory *memory; /* null before it is bound, after that is freed, and in a swapchain */
    VkDeviceSize offset, size;
    LayerResource *previous, *next; /* in the same memory */
    Interval placement;             /* there */
    bool linear;                    /* the host knows where its bytes lie */
    bool presentable;
    bool shaders_write;  /* a buffer has a usage by which it is written with no command that names it */
    LayerResource *twin; /* the next in a ring of those that aliases.h makes one; mostly itself */
    Ownership ownership;
    VkDeviceAddress address;
    Interval addressed; /* in the device's `addresses` */
    ResourceInFrame in_frame;
};

/* The resource itself, and then its twins. */
#define EACH_TWIN(it, resource)                                                                                        \
    for (LayerResource * (it) = (resource); it; (it) = (it)->twin == (resource) ? NULL : (it)->twin)

/* A view of a buffer or an image. */
typedef struct LayerView {
    LayerObject object;
    LayerResource *resource;
    VkImageSubresourceRange range;
} LayerView;

static inline bool resource_is_usable(const LayerResource *resource)
{
    return resource && !resource->object.destroyed_at && (resource->memory || resource->presentable);
}

/* The part of something of this size that an offset and a size, or VK_WHOLE_SIZE, name. */
static inline Range resource_clip(VkDeviceSize whole, VkDeviceSize offset, VkDeviceSize size)
{
    offset = offset < whole ? offset : whole;
    return (Range){offset, size < whole - offset ? offset + size : whole};
}

/* Whether the program has the address of any buffer. */
static inline bool resource_any_address(const LayerDevice *device)
{
    return device->addresses.root != NULL;
}

/* For a resource that has just been added to the objects. */
void resource_init(LayerResource *resource, bool linear, VkSharingMode sharing);
/* The program has bound it to this memory. The resource may be null. */
void resource_bind(LayerResource *resource, VkDeviceMemory memory, VkDeviceSize offset);
/* The program has asked for a buffer's address. */
void resource_set_address(LayerResource *buffer, VkDeviceAddress address);
/* In a capture, records where the resource lies, and its address. */
void resource_record_placement(LayerObject *object, Phase phase);
/* A buffer's VkBufferUsageFlags2. */
uint64_t resource_usage(const LayerResource *buffer);
/* The buffer that goes furthest from an address, or else one that ends there, or null. */
LayerResource *resource_at_address(const LayerDevice *device, VkDeviceAddress address);
/* The same, but first of all one that has this VkBufferUsageFlags2. */
LayerResource *resource_at_address_for(const LayerDevice *device, VkDeviceAddress address, uint64_t usage);
/* A replay is to give it the same memory as the other resources that are so marked and overlap it. */
void resource_mark_aliased(LayerResource *resource);
/* Frees and zeroes `in_frame`. */
void resource_forget_frame(LayerResource *resource);
