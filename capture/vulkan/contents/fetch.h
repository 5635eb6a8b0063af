/* Reads what the device would find in a range of memory now. Offsets count from the start of the allocation.
 *
 * Only memory that is mapped, cached and coherent is read by the host. All other is copied out by the device: uncached
 * memory is very slow to read, and the device sees just what the program has flushed. So the layer never flushes or
 * invalidates the program's memory. While the device waits for the program it can copy nothing; then the layer has what
 * it fetched beforehand, and the host reads what may have changed since. */
#pragma once

#include "capture/vulkan/contents/shadow.h"

/* The allocation's bytes, of which the range is valid until the next submission or fetch_release(). `buffer` covers the
 * range, and may be an image as in a BufferRange; with none, the host reads. Null on failure, which is warned of. */
const uint8_t *fetch_bytes(Shadow *shadow, LayerResource *buffer, Range range);
/* Whether fetch_bytes() would need no work of the device. */
bool fetch_is_ready(const Shadow *shadow, Range range);
/* Asks for a range that will be needed, so that the device copies many at once. fetch_wanted() must follow before the
 * lock is let go, and returns whether there were any. */
void fetch_want(Shadow *shadow, LayerResource *buffer, Range range);
bool fetch_wanted(void);
/* The range will hardly be needed again, so its copy may be freed. */
void fetch_release(Shadow *shadow, Range range);
/* A command of the submission will put these bytes there, for those that follow it to find. */
void fetch_foresee(Shadow *shadow, Range range, const uint8_t *bytes);
/* Fetches all that the host cannot read of a buffer, before work that will keep the device waiting. */
void fetch_want_before_stall(LayerResource *buffer);

/* For vkFlushMappedMemoryRanges. */
Handler fetch_note_flush;
