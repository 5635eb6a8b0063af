/* What the program writes through mapped pointers, during a captured frame only.
 *
 * Nothing tells us of such a write, so each open map has a shadow, and is compared with it wherever the driver may
 * look: at a flush or unmap, and for a persistent map before every call that reads buffers. A map that discards the old
 * contents has nothing to compare with, and is recorded whole. Maps are found at the snapshot by asking the driver, so
 * they cost nothing while idle. */
#pragma once

#include "capture/gl/context.h"

typedef struct GlMapping {
    GLuint buffer;
    const uint8_t *pointer;
    size_t offset, size;
    GLbitfield access;
    uint8_t *shadow;
    bool unread; /* it was open at the snapshot, when the buffer could therefore not be read */
    bool pinned; /* the buffer is the program's own memory (AMD_pinned_memory), which the replay uploads instead */
    bool always; /* it may be read through a buffer texture, which no binding shows */
} GlMapping;

/* The detail of a buffer. */
typedef struct GlBuffer {
    const void *pinned;
    bool in_texture;
    GLenum target; /* through which it was given storage, if shaders reach it by that one; else 0 */
} GlBuffer;

/* Starts watching a map. Returns its shadow, or null if it has none. */
const uint8_t *gl_maps_add(GlContext *context, GlMapping mapping);
/* Records what has changed in the persistent maps: all of them, or those that a draw can reach. */
void gl_maps_record_writes(GlRecorder *recorder, bool all);
void gl_maps_finish(GlGroup *group);
