/* Tells the serializer what a program's shaders can read, so that it can leave out what is bound elsewhere. Only the
 * driver knows which uniforms, blocks and attributes are active. */
#pragma once

#include "capture/gl/encode/recorder.h"

enum { GL_MOST_ATTRIBUTES = 32 };

/* For a linked program, after its link. Of one that has a uniform of an unknown type nothing is said. */
void gl_resources_record(GlRecorder *recorder, GLuint program);
/* A bit for each generic attribute that a draw with the program may read. */
uint32_t gl_resources_attributes(const GlContext *context, GLuint program);
