/* Decides which of the words that look like addresses are to be relocated, and records those.
 *
 * An array of unknown length is searched to the end of its buffer, where other data may lie. So a word that is found
 * that way is only a claim until the whole submission has been seen. It is dropped if the block that begins nearest
 * before it, and covers it, is known to hold no address.
 *
 * A shader may copy an address as floats or bytes, but most floats that look like addresses are none. So such a word is
 * only a claim until its value is seen, after the submission, where another shader reads a pointer. */
#pragma once

#include "capture/vulkan/objects/resource.h"

/* How a word was found. This passes to all that is found by way of it. */
typedef struct Evidence {
    bool is_doubtful;      /* it may lie past the end of its array */
    bool is_by_value;      /* no type says that it is an address */
    VkDeviceAddress proof; /* if not 0, it counts only once this is seen in a pointer's place */
} Evidence;

typedef struct Claim {
    LayerResource *buffer; /* in which the word lies; null for a command's own data */
    VkDeviceSize offset;
    uint64_t position;     /* in the recorded data (objects/frame.h); 0 for a word that a command of the frame made */
    LayerResource *target; /* a buffer, or an acceleration structure */
    VkDeviceAddress value;
    Evidence evidence;
} Claim;

/* Whether a word at this position can be relocated to the target. */
bool claims_can_hold(uint64_t position, const LayerResource *target);
void claims_add(Claim claim);
/* The submission reads a block there, which has places for addresses or has none. */
void claims_note_block(LayerResource *buffer, Range range, bool holds_addresses);
/* A shader reads pointers from this range, to which another may have copied floats. */
void claims_watch(LayerResource *buffer, Range range);
/* The device is idle, so the watched ranges show what was copied. An address there that no claim has is warned of. */
void claims_prove(const LayerDevice *device);
/* The submission has been seen. */
void claims_settle(void);
void claims_warn_by_value(void);
void claims_end_frame(void);
