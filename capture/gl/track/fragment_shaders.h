/* The shaders and constants of ATI_fragment_shader, none of which can be read back. The detail of a shader is the GlLog
 * of the calls that defined it. Call these on the context's thread. */
#pragma once

#include "capture/gl/driver/call.h"

extern const GlContextPart gl_fragment_shaders_part;

enum { GL_SHADER_CONSTANTS = 8 };

/* Between glBeginFragmentShaderATI and its end. */
bool gl_fragment_shaders_is_defining(const GlContext *context);
GLuint gl_fragment_shaders_binding(const GlContext *context);
/* Four numbers. */
const GLfloat *gl_fragment_shaders_constant(const GlContext *context, GLuint index);

GlHandler gl_fragment_shaders_bound, gl_fragment_shaders_log;
