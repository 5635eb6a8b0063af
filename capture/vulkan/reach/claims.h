/* Decides which of the words that look like addresses are to be relocated, and records those.
 *
 * An array of unknown length is searched to the end of its buffer, where other data may lie. So a word that is found
 * that way is only a claim until the whole submission has been seen. It is dropped if the block that begins nearest
 * before it, and covers it, is known to hold no address. */
#pragma once

#include "capture/vulkan/objects/resource.h"

typedef struct Claim {
    LayerResource *buffer; /* in which the word lies; null for a command's own data */
    VkDeviceSize offset;
    uint64_t position; /* in the recorded data (objects/frame.h); 0 for a word that a command of the frame made */
    LayerResource *target;
    bool is_doubtful; /* it may lie past the end of its array */
    bool is_by_value; /* no type says that it is an address */
} Claim;

/* Whether a word at this position can be relocated to the target. */
bool claims_can_hold(uint64_t position, const LayerResource *target);
void claims_add(Claim claim);
/* The submission reads a block there, which has places for addresses or has none. */
void claims_note_block(LayerResource *buffer, Range range, bool holds_addresses);
/* The submission has been seen. */
void claims_settle(void);
void claims_warn_by_value(void);
