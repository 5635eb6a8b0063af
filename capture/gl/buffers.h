/* Reading buffers in the current context. Call these between gl_quiet_begin() and gl_quiet_end(). */
#pragma once

#include "capture/gl/context.h"

/* Of the buffer that is bound to a target. */
size_t gl_buffer_bound_size(GLenum target);
bool gl_buffer_read(bool desktop, GLenum target, size_t offset, size_t size, void *out);

/* The same by name, leaving the bindings as they were. */
size_t gl_buffer_size(GLuint buffer);
bool gl_buffer_fetch(const GlContext *context, GLuint buffer, size_t offset, size_t size, void *out);
/* A copy to be freed, or null. */
void *gl_buffer_copy(const GlContext *context, GLuint buffer, size_t offset, size_t size);

/* Records, as calls of the frame, an upload of what a range holds now: for writes that the replay cannot repeat. A size
 * of 0 means all the rest. */
void gl_buffer_record_upload(GlRecorder *recorder, GLuint buffer, size_t offset, size_t size);

/* A quick hash, to tell whether bytes have changed. */
uint64_t gl_hash(const void *bytes, size_t size);
/* False for memory that the driver may be given and never reads, such as a stale pointer in an unused array. */
bool gl_is_readable(const void *memory, size_t size);
