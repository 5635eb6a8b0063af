/* The uniforms, blocks and textures of the event that has arrived, as items or for --print state (items.h). */
#pragma once

#include "inspect/gl/items.h"

/* Of an array, at most `most` numbers are taken. Returns whether the program reads any of OpenGL's own uniforms. */
bool harness_uniforms_describe(GLuint program, size_t most);
/* What stands in for a missing shader's uniforms and samplers. */
void harness_uniforms_describe_fixed_vertex(void);
void harness_uniforms_describe_fixed_fragment(void);
/* The target that fixed function samples on the active unit, or 0. */
GLenum harness_uniforms_enabled_target(void);
