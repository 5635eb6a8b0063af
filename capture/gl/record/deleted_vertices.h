/* The vertices of a deleted buffer that a vertex array still reads. Such a buffer has no name to be bound by, and no
 * size that can be asked for. The snapshot gives it an empty stand-in (track/deleted_buffers.h). Then the vertices
 * that each draw of the frame reads are passed through transform feedback, and the set-up gets them as the frame ends.
 *
 * A generic attribute is given a format of plain integers meanwhile, so its stand-in has the buffer's own bytes. A
 * fixed-function array cannot be, so its stand-in has the floats that a shader sees. */
#pragma once

#include "capture/gl/driver/call.h"

extern const GlContextPart gl_deleted_vertices_part;

/* Call on the context's thread, in a captured frame, after each call that reads vertex arrays or ends a primitive. */
void gl_deleted_vertices_follow(const GlCall *call);
/* Call as a capture ends, on any thread. Records the stand-ins' contents, and forgets them. */
void gl_deleted_vertices_record(void);
