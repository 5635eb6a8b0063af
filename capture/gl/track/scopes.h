/* The two scopes that the driver cannot be asked about: a primitive, which sets GlContext.in_primitive, and a
 * conditional render. Call these on the context's thread. */
#pragma once

#include "capture/gl/driver/call.h"

extern const GlContextPart gl_scopes_part;

typedef struct GlCondition {
    GLuint query; /* 0 outside a conditional render */
    GLenum mode;
} GlCondition;

GlCondition gl_scopes_condition(const GlContext *context);

GlHandler gl_scopes_primitive_begun, gl_scopes_primitive_ended, gl_scopes_condition_set;
