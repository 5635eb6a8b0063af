/* What the program writes through mapped pointers during a captured frame. Call these on the context's thread.
 *
 * Nothing tells us of such a write. So each map has a copy of what the replay will hold (track/mappings.h), and the two
 * are compared where the driver may look: at a flush or unmap, and for a persistent map before each call, in the bytes
 * that the call can reach (buffer_uses.h). Three things would make the copy untrue:
 *
 *   - New or invalidated storage holds anything in the replay. Those bytes are recorded whether or not they differ.
 *   - The GPU writes too. A call that may write to a persistent map is waited for, and its changes go into the copy.
 *   - The snapshot has all of a persistent map, of which the frame reads little. The serializer is told which bytes it
 *     reads, and leaves out the rest. */
#pragma once

#include "capture/gl/driver/call.h"

extern const GlContextPart gl_maps_part;

/* Put these around each call of the frame. */
void gl_maps_before_call(const GlCall *call);
void gl_maps_after_call(GlContext *context);
/* Records what has changed anywhere in the persistent maps. */
void gl_maps_record_all(GlContext *context);

GlHandler gl_maps_map, gl_maps_flush, gl_maps_unmap, gl_maps_give_storage, gl_maps_invalidate, gl_maps_delete_buffers;
