/* Gives a replay the bytes of buffers that the frame reaches, and no others. Ranges count from the start of the buffer,
 * lie within it and are not empty.
 *
 * When a range is first reached it is recorded: for the set-up, or else, if it is the kind that a program writes anew
 * for each frame, as a write in the frame. From then on the shadow has what a replay holds there. Each later submission
 * that reaches the range compares the memory with that, and the differences are the host's writes. The layer waits for
 * each submission, and then takes into the shadow the ranges that it can have written. So no other write is lost,
 * whenever a thread makes it.
 *
 * Two buffers share memory in a replay only if both reach the same bytes. */
#pragma once

#include "capture/vulkan/base/spans.h"
#include "capture/vulkan/objects/resource.h"

/* `use` is of ResourceUse. */
void buffers_reach(LayerResource *buffer, Range range, unsigned use);
/* The same for a linear image, whose contents are recorded otherwise, but whose bytes a buffer may reach too. */
void buffers_note_image(LayerResource *image, bool written);
/* The buffer's bytes as the submission will find them, for as long as fetch_bytes() says. Null on failure. */
const uint8_t *buffers_read(LayerResource *buffer, Range range);
/* The same, but null too if the device may change them, or the host still may, or with USE_AHEAD if they are yet to be
 * fetched. */
const uint8_t *buffers_read_final(LayerResource *buffer, Range range, unsigned use);
/* Records a reached range once more, in one call. */
void buffers_record_again(LayerResource *buffer, Range range);

/* The range of a sparse buffer gets other pages, or none. From now on only the frame can give a replay its bytes. */
void buffers_replace_pages(LayerResource *buffer, Range range);

/* Records what the host has written to the ranges that waiting work reads. */
void buffers_compare_awaited(LayerDevice *device);
/* The device is idle: what it wrote is not to be taken for the host's writing. */
void buffers_note_idle(LayerDevice *device);
/* Records the ranges that the device may have written. Returns why not, or null. */
const char *buffers_record_result(LayerResource *buffer);
void buffers_end_frame(void);
