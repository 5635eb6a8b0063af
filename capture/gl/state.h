/* State that is only got and set. Each piece is a row of a table, and is recorded even at its initial value, flagged,
 * so that the reset can undo whatever the frame does to it. A row that the driver does not answer for is skipped. Call
 * these between gl_quiet_begin() and gl_quiet_end(). */
#pragma once

#include "capture/gl/context.h"

/* For commands of the shape glTexParameteri(subject, name, value). A table ends with a name of 0. */
typedef struct GlParameter {
    GLenum name;
    GlFlavour flavours;
    int floats; /* how many; 0 for one integer */
    GLfloat initial[4];
} GlParameter;

typedef struct GlParameterCommands {
    uint32_t get_integers, get_floats, set_integer, set_float, set_floats;
} GlParameterCommands;

/* Stands for an initial value that depends on the subject, so that the row is never taken to be at it. */
#define GL_NO_INITIAL (-1e30F)

void gl_record_parameter(GlRecorder *recorder, const GlParameterCommands *commands, GLuint subject, GlParameter row);
void gl_record_parameters(GlRecorder *recorder, const GlParameterCommands *commands, GLuint subject,
                          const GlParameter *rows);
/* Records glEnable or glDisable, if the driver has the capability. */
void gl_record_capability(GlRecorder *recorder, GLenum capability, bool initial);
bool gl_floats_equal(const GLfloat *a, const GLfloat *b, int count);
/* Whether floats that were read back are really the bits of integers, as a border colour or an attribute may be. */
bool gl_floats_are_integers(const GLfloat values[4]);

/* state.c: the context's STATE run. */
void gl_snapshot_state(GlContext *context);
/* state_settings.c: the settings and capabilities that are one of a kind. */
void gl_record_settings(GlRecorder *recorder);
/* Whether the table there has the capability. */
bool gl_capability_is_listed(GLenum name);
/* Mesa clamps the colours that it reports, unless fragments are not clamped. Give the second what the first returns. */
GLenum gl_unclamp(const GlContext *context);
void gl_reclamp(GLenum clamp);

/* state_extensions.c: what extensions add to the core commands, beyond the tables. Call the first before the rest. */
void gl_extras_find(GlContext *context);
void gl_record_context_extras(GlRecorder *recorder);
void gl_record_unit_extras(GlRecorder *recorder);
bool gl_has_texture_extras(const GlContext *context);
/* Of the texture that is bound there, in the context itself. */
void gl_record_texture_extras(GlRecorder *recorder, GLenum target);
void gl_record_sampler_extras(GlRecorder *recorder, GLuint sampler);
/* snapshot_textures.c */
extern const GlParameterCommands gl_texture_commands, gl_sampler_commands;
bool gl_texture_parameter_is_listed(GLenum name);

/* state_fixed.c. Call the first in a new context. */
void gl_note_initial_operands(void);
/* The first of these leaves the modelview matrix as the identity; call the second after it. */
void gl_record_fixed_function(GlRecorder *recorder);
void gl_record_matrices(GlRecorder *recorder);
int gl_evaluator_components(GLenum target);
/* state_bindings.c */
void gl_record_texture_units(GlRecorder *recorder);
void gl_record_buffer_bindings(GlRecorder *recorder);
/* The range bound at one index of a target. Returns the buffer's name. */
GLuint gl_record_buffer_range(GlRecorder *recorder, GLenum target, GLuint index);
void gl_record_lost(GlRecorder *recorder, uint32_t object_class, GLuint name);
/* The name if the object is still there; else 0, and a warning. */
GLuint gl_live_name(GlRecorder *recorder, uint32_t object_class, GLint name);
/* The same for what the context itself has bound; `target` is as in doubts.h. */
GLuint gl_bound_name(GlRecorder *recorder, uint32_t object_class, GLint name, GLenum target);
