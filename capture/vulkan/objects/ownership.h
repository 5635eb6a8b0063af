/* Which queue family may use a buffer's bytes, and which parts of a buffer or image are on their way to another family.
 * A family that reads what it does not own makes it undefined, so the layer must know. The owners of an image's
 * subresources are kept beside their layouts (image.h). When memory is out, later captures are refused. */
#pragma once

#include "capture/vulkan/base/dispatch.h"

/* A barrier on part of a buffer or image. */
typedef struct Barrier {
    VkImageSubresourceRange range; /* an image's; no aspects for a buffer */
    VkDeviceSize offset, size;     /* a buffer's */
    VkImageLayout from, to;
    uint32_t from_family, to_family;
} Barrier;

typedef struct OwnedRange {
    VkDeviceSize start, end;
    uint32_t family;
} OwnedRange;

/* Zero is an exclusive resource that no family has used. */
typedef struct Ownership {
    bool concurrent;
    bool used;
    uint32_t family;    /* once it is used: of a buffer's bytes that no range has */
    OwnedRange *ranges; /* in order */
    size_t range_count;
    Barrier *releases; /* that no acquire has answered yet, as the program gave them */
    size_t release_count;
} Ownership;

/* Whether the family is another process's or API's. */
static inline bool ownership_is_external(uint32_t family)
{
    return family == VK_QUEUE_FAMILY_EXTERNAL || family == VK_QUEUE_FAMILY_FOREIGN_EXT;
}

/* Whether the barrier is either half of a transfer between families. */
static inline bool ownership_changes(const Barrier *barrier)
{
    return barrier->from_family != barrier->to_family && barrier->from_family != VK_QUEUE_FAMILY_IGNORED &&
           barrier->to_family != VK_QUEUE_FAMILY_IGNORED;
}

static inline uint64_t ownership_end(uint64_t start, uint64_t size)
{
    return size > UINT64_MAX - start ? UINT64_MAX : start + size;
}

/* Whether two barriers on one resource have any part in common. */
bool ownership_overlaps(const Barrier *a, const Barrier *b);
/* A queue of this family runs the barrier, or uses what it names. Returns the family that can read that part next. */
uint32_t ownership_apply(Ownership *ownership, const Barrier *barrier, uint32_t family);
/* A submission to this family reaches the buffer, and so owns whatever no barrier has given to another. */
void ownership_note_use(Ownership *ownership, uint32_t family);
/* The owner of a buffer's byte, or `unused` if there is none. `end` is lowered to where the owner may change. */
uint32_t ownership_of_byte(const Ownership *ownership, VkDeviceSize offset, uint32_t unused, VkDeviceSize *end);
void ownership_finish(Ownership *ownership);
