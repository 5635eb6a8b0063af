/* State that is got and set by commands of the shape glTexParameteri(subject, name, value), and capabilities.
 *
 * Throughout this folder, each piece of state is a row of a table. It is recorded even at its initial value, flagged,
 * so that the reset can undo whatever the frame does to it. A row that the driver does not answer for is skipped. Call
 * every function on the context's thread, between gl_errors_suppress() and gl_errors_restore(). */
#pragma once

#include "capture/gl/encode/recorder.h"

/* A table ends with a name of 0. */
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

void gl_parameters_record_one(GlRecorder *recorder, const GlParameterCommands *commands, GLuint subject,
                              GlParameter row);
void gl_parameters_record(GlRecorder *recorder, const GlParameterCommands *commands, GLuint subject,
                          const GlParameter *rows);
/* Records glEnable or glDisable, if the driver has the capability. */
void gl_parameters_record_capability(GlRecorder *recorder, GLenum capability, bool initial);
/* Compares bits. */
bool gl_parameters_equal(const GLfloat *a, const GLfloat *b, int count);
/* Whether floats that were read back are really the bits of integers, as a border colour or an attribute may be. */
bool gl_parameters_are_integers(const GLfloat values[4]);
