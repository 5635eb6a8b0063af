/* What is tracked of buffers: how each was given its storage and, during a capture, which are mapped. Maps are found at
 * the snapshot by asking the driver, so they cost nothing while idle. record/maps.h records what is written to them. */
#pragma once

#include "capture/gl/driver/call.h"
#include "common/util/map.h"

extern const GlContextPart gl_buffers_part;
extern const GlGroupPart gl_buffers_group_part;

/* The detail of a buffer. Most have none. */
typedef struct GlBuffer {
    const void *pinned; /* the program's memory that is its storage (AMD_pinned_memory) */
    bool in_texture;    /* it has been the store of a buffer texture */
    GLenum target;      /* through which it was given storage, if shaders reach it by that one; else 0 */
} GlBuffer;

/* The buffer bound for AMD_pinned_memory, which the driver cannot be asked. */
GLuint gl_buffers_pinning(const GlContext *context);

typedef struct GlMapping {
    GLuint buffer;
    const uint8_t *pointer;
    size_t offset, size;
    GLbitfield access;
    uint8_t *shadow; /* a copy of the bytes as last recorded, or null */
    bool unread;     /* it was open at the snapshot, when the buffer could therefore not be read */
    bool pinned;     /* the buffer is the program's own memory, which the replay uploads instead */
    bool in_texture; /* it may be read through a buffer texture, which no binding shows */
} GlMapping;

/* These take the group's lock. If memory runs out, the capture is abandoned. */

/* Starts watching a map, in place of the buffer's last. Returns its shadow, or null if it has none. */
const uint8_t *gl_buffers_add_mapping(GlContext *context, GlMapping mapping);
/* Takes the buffer's map out of the table, so that no other thread sees it; null if it has none. Put it back, or free
 * it. */
GlMapping *gl_buffers_take_mapping(GlGroup *group, GLuint buffer);
void gl_buffers_put_mapping(GlGroup *group, GlMapping *mapping);
/* Accepts null. */
void gl_buffers_free_mapping(GlMapping *mapping);
void gl_buffers_clear_mappings(GlGroup *group);
/* The table, of GlMapping by buffer name. Hold the group's lock while going through it. */
const Map *gl_buffers_mappings(const GlGroup *group);

GlHandler gl_buffers_bind, gl_buffers_give_storage, gl_buffers_attached_to_texture;
