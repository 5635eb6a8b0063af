/* Finds what has changed in mapped memory, by comparing it with the mapping's copy, and records that. Each byte of the
 * memory is read once. Call these on the context's thread, with gl_mappings_lock() held, between gl_errors_suppress()
 * and gl_errors_restore(). They accept any range, and a buffer that is not mapped. */
#pragma once

#include "capture/gl/track/mappings.h"

/* Records the changes as the program's writes. If the bytes `are_read`, so are those that the replay leaves undefined.
 */
void gl_mapped_writes_record(GlContext *context, GlMapping *mapping, Range range, bool are_read);
/* Takes the changes for the GPU's, which the replay makes for itself. */
void gl_mapped_writes_absorb(GlMapping *mapping, Range range);
/* Tells the serializer that a call reads these bytes, so that it keeps what the snapshot has of them. */
void gl_mapped_writes_need(GlContext *context, GlMapping *mapping, Range range);
