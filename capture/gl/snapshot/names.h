/* The names by which the snapshot refers to objects, and the labels that the program gave them. */
#pragma once

#include "capture/gl/encode/recorder.h"

/* The name that the driver reported, if that object is still there; else 0, and a warning. */
GLuint gl_names_live(GlRecorder *recorder, uint32_t object_class, GLint name);
/* That warning alone. */
void gl_names_warn_lost(GlRecorder *recorder, uint32_t object_class, GLuint name);
/* Records glObjectLabel, if the object has a label. */
void gl_names_record_label(GlRecorder *recorder, GLenum identifier, GLuint name);
