/* What cannot be asked about a buffer. Call these on the context's thread. */
#pragma once

#include "capture/gl/driver/call.h"
#include "capture/gl/track/mappings.h"
#include "capture/gl/track/objects.h"

extern const GlContextPart gl_buffers_part;

/* The detail of a buffer. Most have none. */
typedef struct GlBuffer {
    const void *pinned; /* the program's memory that is its storage (AMD_pinned_memory) */
    bool in_texture;    /* it has been the store of a buffer texture */
    Map textures;       /* the set of the names of those that it is the store of now; the group's lock guards it */
    GLenum target;      /* through which it was given storage, if shaders reach it by that one; else 0 */
} GlBuffer;

/* Zeroed if it has none. */
GlBuffer gl_buffers_detail(GlContext *context, GLuint name);
/* Call as a texture is about to be deleted. Accepts null. */
void gl_buffers_detach_from_texture(GlContext *context, const GlObject *texture);
/* The buffer bound for AMD_pinned_memory, which the driver cannot be asked. */
GLuint gl_buffers_pinning(const GlContext *context);
/* Such a buffer is as good as mapped. */
GlMap gl_buffers_pinned_map(const void *memory, size_t size);

GlHandler gl_buffers_bind, gl_buffers_give_storage, gl_buffers_attached_to_texture;
