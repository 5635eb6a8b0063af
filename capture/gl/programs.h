/* How each shader and program was made. A link keeps nothing of its shaders that can be asked for, and they may be
 * edited, detached and deleted afterwards; so the calls behind each compile and link are logged, and shared by
 * reference. */
#pragma once

#include "capture/gl/objects.h"

/* Records the calls that give `shader` its compiled form, and then any newer source. */
void gl_shader_record(GlRecorder *recorder, const GlObject *shader);
/* Records how `program` was last linked, with shaders of its own; then, if that worked, the names that the link gave.
 */
void gl_program_record(GlRecorder *recorder, GlObject *program);
void gl_binaries_finish(Map *binaries);

/* uniforms.c. Each is for a linked program. */
/* Fixes the attribute and output locations that the link chose. */
void gl_program_record_pins(GlRecorder *recorder, GLuint program);
/* The look-up of each uniform, block and subroutine. */
void gl_program_record_names(GlRecorder *recorder, GLuint program);
/* The values of its uniforms and the bindings of its blocks. The replay must have it in use. */
void gl_program_record_values(GlRecorder *recorder, GLuint program);

/* The subroutines that each stage of the current program has chosen. */
enum { GL_STAGES = 6, GL_MOST_SUBROUTINES = 1024 };
extern const GLenum gl_stages[GL_STAGES];
GLsizei gl_read_subroutines(int stage, GLuint indices[GL_MOST_SUBROUTINES]);
