/* What a replay holds of one allocation at this point of the frame, and how it came by each byte. Offsets count from
 * the start of the allocation. A shadow lasts until the frame ends, and takes memory only for the ranges that are
 * reached.
 *
 * Time is counted in submissions, by the objects' clock. */
#pragma once

#include "capture/vulkan/base/spans.h"
#include "capture/vulkan/objects/resource.h"

typedef struct Shadow {
    LayerMemory *memory;

    /* The replay (buffers.h) */
    Spans holder;       /* the LayerResource through which it has the bytes; 0 if it lacks them */
    Spans saver;        /* the one whose set-up gives them, until the frame changes them */
    uint8_t *replayed;  /* what they are */
    Spans copied;       /* where `replayed` is valid: only what the host can write needs comparing */
    Spans used;         /* the last submission that reached them */
    Spans device_wrote; /* the device may have written them, and the host has not since */
    Spans pending;      /* the submission that may write them, until the device is seen to be idle */
    Spans last_write;   /* shadow_writes after the last command that may have written them */

    /* The program (fetch.h) */
    uint8_t *current;
    Spans fetched; /* the submission for which `current` was read */
    Spans flushed; /* the host has flushed them since */

    /* Resources of both tilings in the same bytes (contents.c) */
    Spans last_writer; /* a LayerResource; 0 if that is not certain */
    Spans tiled;       /* an optimally tiled image has written them, and no buffer for certain since */
    Spans untiled;     /* a buffer or linear image may have written them, and no optimally tiled image since */

    /* Device addresses (reach/pointers.h) */
    Spans origin;       /* added to the offset, gives the byte's position in the recorded data (objects/frame.h) */
    Spans slots;        /* an address or a device's own size lies here, so a replay has other bytes */
    Spans shader_wrote; /* what kind of shader may have written them */
    Spans scanned;      /* the last submission that looked for addresses here */

    /* Descriptor buffers (descriptors/moves.h) */
    Spans opaque;   /* descriptors may lie here, so a replay has other bytes */
    Spans foreseen; /* the submission whose commands' writes `current` shows */
    Spans watched;  /* twice the last submission that read descriptors here, and 1 more if it reads them late */

    struct Shadow *next, *next_pending;
    bool is_pending; /* it is in the list that `next_pending` makes */
} Shadow;

/* For each position in the recorded data that holds an address, the LayerResource that it points into. */
extern Spans shadow_addresses;
/* Counts the ranges that commands may write, in the order of the commands. */
extern uint64_t shadow_writes;

/* Null once the capture has been abandoned. The second also has `replayed` and `current`. */
Shadow *shadow_of(LayerMemory *memory);
Shadow *shadow_with_bytes(LayerMemory *memory);
/* The value that stands for a resource in a shadow. The structure then lasts until the frame ends. */
uint64_t shadow_keep(LayerResource *resource);
/* The greatest `last_write` in a range of a resource. */
uint64_t shadow_last_write(const LayerResource *resource, Range range);
/* The program frees the memory. */
void shadow_discard(LayerMemory *memory);
void shadow_end_frame(void);

/* The submission being captured. A new one begins with shadow_advance(), and the host may have written before it. */
uint64_t shadow_now(void);
uint64_t shadow_advance(void);

/* Whether anything but the device may have written to the memory since that time. */
static inline bool shadow_may_have_changed(const LayerMemory *memory, uint64_t since)
{
    return memory->mapped || memory->imported || memory->shared || memory->has_foreign_pages ||
           memory->unmapped_at >= since;
}

static inline LayerResource *shadow_resource(Span span)
{
    return (LayerResource *)(uintptr_t)span.value;
}

/* From offsets in a resource to those in its allocation. */
static inline Range shadow_range(const LayerResource *resource, Range range)
{
    return (Range){resource->offset + range.begin, resource->offset + range.end};
}
