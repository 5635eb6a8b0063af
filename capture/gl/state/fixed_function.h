/* The fixed-function state that has many of a kind, such as lights, or that depends on the matrices. parameters.h says
 * how to call these. */
#pragma once

#include "capture/gl/encode/recorder.h"

/* Call in a new context, to learn the driver's initial values of NV_texture_env_combine4. */
void gl_fixed_function_note_initial_operands(void);
/* The calls of the first leave the modelview matrix as the identity, so record the matrices after it. */
void gl_fixed_function_record(GlRecorder *recorder);
void gl_fixed_function_record_matrices(GlRecorder *recorder);

/* The stacks of glPushAttrib and glPushClientAttrib. */
enum { GL_SERVER_STACK, GL_CLIENT_STACK };

/* 0 in a context that has none. This one raises no error. */
int gl_fixed_function_stack_depth(const GlContext *context, int side);
