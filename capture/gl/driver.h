/* The driver, as the hook's own code calls it: glFoo(...) here is a macro that goes past the hooks. Every function
 * works on the calling thread's current context. */
#pragma once

#include "common/model/gl_model.h"
#include "common/model/model.h"

#include <stdatomic.h>

typedef void GlFunction(void);

extern GlFunction *_Atomic gl_driver_functions[];
GlFunction *gl_driver_resolve(uint32_t command);
/* Stands in for a function that the driver lacks, whatever its signature. */
intptr_t gl_driver_absent(void);

/* Never null. */
static inline GlFunction *gl_driver(uint32_t command)
{
    GlFunction *known = atomic_load_explicit(&gl_driver_functions[command], memory_order_relaxed);
    return known ? known : gl_driver_resolve(command);
}

#include "capture/gl/gl_driver.h"

/* No driver answers with these bits, so an output that still holds them was not written: the name is not supported.
 * That spares the tables a column of versions and extensions. Ask only between gl_quiet_begin() and gl_quiet_end(). */
enum { GL_UNANSWERED = 0x7fc0de5a };

/* Each gives 0 where the driver has no such state. */
GLint gl_integer(GLenum name);
GLint gl_integer_at(GLenum name, GLuint index);
GLint64 gl_integer64_at(GLenum name, GLuint index);
/* Through a command of the shape glGetProgramiv(object or target, name, output). */
GLint gl_parameter(uint32_t getter, GLuint subject, GLenum name);
/* The same with two subjects, as for glGetTexLevelParameteriv. */
GLint gl_parameter_at(uint32_t getter, GLuint subject, GLuint index, GLenum name);
bool gl_supports(GLenum name);

/* The name under which glGetIntegerv gives the buffer bound to a target, or 0. */
GLenum gl_buffer_binding(GLenum target);
enum { GL_BUFFER_TARGETS = 15 };

/* Every target that takes a buffer; ends with 0. */
extern const GLenum gl_buffer_targets[GL_BUFFER_TARGETS + 1][2];
