/* What buffers and images have in common: their place in memory, and their use by the frame being captured. */
#pragma once

#include "capture/vulkan/objects/memory.h"
#include "capture/vulkan/objects/ownership.h"
#include "common/wire/spool.h"

/* How a command uses a resource. With none of these, it only changes an image's layout. */
enum ResourceUse {
    USE_READ = 1 << 0,
    USE_WRITE = 1 << 1,
    USE_REPLACE = 1 << 2, /* writes all of it, and reads nothing first */
    USE_DISCARD = 1 << 3, /* says that the contents do not matter, though drivers may keep them */
};

/* What the frame being captured has done with a resource, as contents/ follows it. Zero between captures. */
typedef struct ResourceInFrame {
    bool reached;             /* a submission of the frame uses the resource */
    bool aliased;             /* it overlaps a resource of the same tiling, and a replay gives the two one memory */
    bool overlaid;            /* it overlaps a resource of the other tiling, with which a replay shares no memory */
    bool overwritten;         /* that other resource has been written since this one was */
    bool saved;               /* the replay has all the first contents that it needs */
    bool host_writes_unsaved; /* the set-up cannot supply what the host wrote, so the frame must */
    bool written;             /* the device has written to it */
    bool in_flight;           /* in a replay the device may still be writing to it */
    bool shadow_stale;        /* the shadow lacks what the device wrote */
    bool result_recorded;     /* what it holds after the frame is recorded */
    bool layouts_recorded;    /* an image's first layouts are recorded */
    bool had_layouts;         /* those layouts say that the image holds something */
    bool transitioned;        /* the frame has changed those layouts */
    bool shadow_whole;        /* if not, the shadow holds only the ranges of `known` */
    uint64_t compared;        /* the last submission for which it was compared with its shadow */
    uint8_t *shadow;          /* the bytes that the replay has at this point of the frame */
    Map known;                /* from offset to size */
} ResourceInFrame;

/* A buffer, or the start of an image. */
struct LayerResource {
    LayerObject object;
    LayerMemory *memory; /* null before it is bound, after that is freed, and in a swapchain */
    VkDeviceSize offset, size;
    LayerResource *previous, *next; /* in the same memory */
    bool linear;                    /* the host knows where its bytes lie */
    bool presentable;
    LayerResource *twin; /* the next in a ring of those that aliases.h makes one; mostly itself */
    Ownership ownership;
    VkDeviceAddress address;
    ResourceInFrame in_frame;
};

/* The resource itself, and then its twins. */
#define EACH_TWIN(it, resource) for (LayerResource *it = (resource); it; it = it->twin == (resource) ? NULL : it->twin)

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

/* For a resource that has just been added to the objects. */
void resource_init(LayerResource *resource, bool linear, VkSharingMode sharing);
/* The program has bound it to this memory. The resource may be null. */
void resource_bind(LayerResource *resource, VkDeviceMemory memory, VkDeviceSize offset);
/* The program has asked for a buffer's address. */
void resource_set_address(LayerResource *buffer, VkDeviceAddress address);
/* In a capture, records where the resource lies, and its address. */
void resource_record_placement(LayerObject *object, Phase phase);
/* Frees and zeroes `in_frame`. */
void resource_forget_frame(LayerResource *resource);
