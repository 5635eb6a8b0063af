/* Asks the current context for one value. A name that the driver does not know raises an error, so use these between
 * gl_errors_suppress() and gl_errors_restore(), unless the name is sure to be known. */
#pragma once

#include "capture/gl/driver/driver.h"

/* No driver answers with these bits, so an output that still holds them was not written: the name is not supported.
 * That spares the tables of state a column of versions and extensions. */
enum { GL_UNANSWERED = 0x7fc0de5a };

/* Each gives 0 where the driver has no such state. */
GLint gl_get_integer(GLenum name);
GLint gl_get_integer_at(GLenum name, GLuint index);
GLint64 gl_get_integer64_at(GLenum name, GLuint index);
/* Through a command of the shape glGetProgramiv(object or target, name, output). */
GLint gl_get_parameter(uint32_t getter, GLuint subject, GLenum name);
/* The same with two subjects, as for glGetTexLevelParameteriv. */
GLint gl_get_parameter_at(uint32_t getter, GLuint subject, GLuint index, GLenum name);
/* Whether glGetIntegerv answers for the name. */
bool gl_get_supports(GLenum name);
bool gl_get_is_mesa(void);
