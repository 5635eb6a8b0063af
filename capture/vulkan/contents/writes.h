/* Records the calls that put bytes into a replay's buffer, and keeps the shadow in step with them. Ranges and `bytes`
 * count from the start of the allocation, whose shadow has its arrays. */
#pragma once

#include "capture/vulkan/contents/shadow.h"

/* For the set-up, if it can give them. */
void writes_record_first(LayerResource *buffer, Range range, const uint8_t *bytes);
/* At this point of the frame, once the submissions that use the range have finished. */
void writes_record(LayerResource *buffer, Range range, const uint8_t *bytes);
/* The same for the words that differ from the shadow, or for all if any does and `as_one`. Either the device may have
 * written all of the range, or none. */
void writes_record_changes(LayerResource *buffer, Range range, const uint8_t *bytes, bool as_one);
/* The frame changes the range, so the reset must give it again what the set-up did. */
void writes_note_change(Shadow *shadow, Range range);
