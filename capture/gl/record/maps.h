/* What the program writes through mapped pointers during a captured frame. Call these on the context's thread.
 *
 * Nothing tells us of such a write, so each open map has a shadow (track/buffers.h), and is compared with it wherever
 * the driver may look: at a flush or unmap, and for a persistent map before every call that reads buffers. A map that
 * discards the old contents has nothing to compare with, and is recorded whole. */
#pragma once

#include "capture/gl/encode/recorder.h"

/* Records what has changed in the persistent maps: all of them, or those that a draw can reach. */
void gl_maps_record_writes(GlRecorder *recorder, bool all);

GlHandler gl_maps_map, gl_maps_flush, gl_maps_unmap, gl_maps_buffer_data, gl_maps_delete_buffers;
