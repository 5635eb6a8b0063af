/* Follows which bytes of each buffer have been written, so that a project holds none of the others (track/holes.h).
 *
 * Storage that is made with no data is one hole, which the program's writes then fill. Holes are zeroed in the buffer
 * itself, where OpenGL leaves their contents undefined, so the program and the replay see the same. That is done for
 * the snapshot, and before writes whose extent cannot be seen: through a map, or by the GPU.
 *
 * A program that orphans a buffer would pay for that in every frame. So outside a capture, only a buffer's first
 * few stores are zeroed. A later one is marked as having unknown holes instead, as is one that was invalidated, and a
 * project keeps only those of its bytes that the frame's calls read (snapshot/buffers.h). Call these on the context's
 * thread. */
#pragma once

#include "capture/gl/track/objects.h"

/* What a call with the trait `writes_buffer` writes to, or null. */
GlObject *gl_written_buffers_destination(const GlCall *call);
/* The GPU may write anywhere in the buffer, from now on. Accepts null. */
void gl_written_buffers_expose(GlContext *context, GlObject *buffer);
/* Zeroes the buffer's holes, unless it is mapped. Accepts null. */
void gl_written_buffers_zero(GlContext *context, GlObject *buffer);

GlHandler gl_written_buffers_allocate, gl_written_buffers_write, gl_written_buffers_copy, gl_written_buffers_map;
GlHandler gl_written_buffers_bind, gl_written_buffers_share, gl_written_buffers_pack, gl_written_buffers_query;
GlHandler gl_written_buffers_unpack, gl_written_buffers_invalidate;
