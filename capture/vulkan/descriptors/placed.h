/* The sets that the layer makes of what commands find in descriptor buffers, and the calls that place and write them in
 * a replay. Each lasts until the frame ends, and has only the bindings that shaders use.
 *
 *   a small set   never changes, and stands for all that have its layout and descriptors, wherever they lie
 *   a heap        stands for one place. Its bytes are compared at each submission, and what differs is written. If the
 *                 submission has used what is overwritten, the heap goes on as a duplicate
 *   a late set    has bytes that a shader of the submission writes. It is filled once that has run, and until then is
 *                 taken to hold every descriptor in the catalog
 *
 * The host may write descriptors for work that is waiting, so the sets of such work are all heaps. */
#pragma once

#include "capture/vulkan/objects/sets.h"

typedef struct SetPlace {
    LayerSetLayout *layout;
    LayerResource *buffer; /* null gives a set with no descriptors */
    VkDeviceSize offset;
    const uint32_t *types; /* for each of the layout's bindings, as what shaders read it (catalog.h); 0 if none does */
} SetPlace;

typedef struct PlacedUse {
    uint64_t id;        /* of the replay's set; 0 once the capture is abandoned */
    LayerSet *set;      /* may be null */
    bool is_candidates; /* `set` has one binding, which stands for each of the real ones */
} PlacedUse;

/* For a command at this point of the submission. */
PlacedUse placed_use(const SetPlace *place);
/* Takes a set that has been used or written since this last gave it, and whose images are to be reached; or null. */
LayerSet *placed_take_unreached(void);
/* Waiting work may go on now: records the descriptors that the host has written for it, and reaches their buffers. */
void placed_compare_awaited(LayerDevice *device);
/* The device has finished all that was submitted, and contents/ knows it. */
void placed_note_idle(LayerDevice *device);
/* Also before any device is destroyed. */
void placed_end_frame(void);
