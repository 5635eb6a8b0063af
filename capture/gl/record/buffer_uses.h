/* Which bytes of buffers a call can read or write. Where that cannot be told exactly, the answer is too large. */
#pragma once

#include "capture/gl/driver/call.h"
#include "common/util/ranges.h"

/* As a buffer, this stands for all that are, or were, the store of a texture. */
#define GL_EVERY_TEXTURE_STORE UINT32_MAX

typedef struct GlBufferUse {
    GLuint buffer;
    Range range; /* may reach past the buffer's end */
    bool reads, writes;
} GlBufferUse;

typedef void GlBufferUseVisitor(GlContext *context, GlBufferUse use);

/* Visits the uses of followed buffers (track/mappings.h), and perhaps of others. Call it before the driver has the
 * call, on the context's thread, between gl_errors_suppress() and gl_errors_restore(). */
void gl_buffer_uses_visit(const GlCall *call, GlBufferUseVisitor *visit);
