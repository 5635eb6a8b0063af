/* Reads buffers in the current context. Call these between gl_errors_suppress() and gl_errors_restore(). */
#pragma once

#include "capture/gl/driver/context.h"

enum { GL_BUFFER_TARGETS = 15 };

/* Every target that takes a buffer, with the name of its binding; ends with 0. */
extern const GLenum gl_buffer_targets[GL_BUFFER_TARGETS + 1][2];
/* The name under which glGetIntegerv gives the buffer bound to a target, or 0. */
GLenum gl_buffer_binding(GLenum target);
/* The buffer that is bound there; 0 too if that is no target. */
GLuint gl_buffer_bound_to(GLenum target);

/* A target that has numbered binding points: the names of each one's range, and of their count. */
typedef struct GlIndexedTarget {
    GLenum target, start, size, limit;
} GlIndexedTarget;

enum { GL_CONTEXT_INDEXED_TARGETS = 3 };

/* The context's own come first. The last is GL_TRANSFORM_FEEDBACK_BUFFER, whose points belong to an object. */
extern const GlIndexedTarget gl_buffer_indexed_targets[GL_CONTEXT_INDEXED_TARGETS + 1];
/* Null if the target has no such points. */
const GlIndexedTarget *gl_buffer_indexed_target(GLenum target);

/* The target at which the hook binds a buffer for a moment. */
GLenum gl_buffer_spare_target(void);

/* Of the buffer that is bound to a target. Reading fails if the range is not within it, or if it is mapped. */
size_t gl_buffer_bound_size(GLenum target);
bool gl_buffer_read(bool desktop, GLenum target, size_t offset, size_t size, void *out);

/* The same by name, leaving the bindings as they were. */
size_t gl_buffer_size(GLuint buffer);
bool gl_buffer_fetch(const GlContext *context, GLuint buffer, size_t offset, size_t size, void *out);
/* A copy to be freed, or null. */
void *gl_buffer_copy(const GlContext *context, GLuint buffer, size_t offset, size_t size);
