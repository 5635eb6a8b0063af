/* Records what is bound to the texture units, the image units and the buffer targets. */
#pragma once

#include "capture/gl/encode/recorder.h"

/* Textures, samplers and images. */
void gl_bindings_record_units(GlRecorder *recorder);
/* Every target but those of a vertex array or of a transform feedback object. */
void gl_bindings_record_buffers(GlRecorder *recorder);
/* The range bound at one index of a target. Returns the buffer's name. */
GLuint gl_bindings_record_range(GlRecorder *recorder, GLenum target, GLuint index);
