/* How pixels lie in memory, and the state that says so. */
#pragma once

#include "capture/gl/context.h"

/* The bytes of an image under the default pixel store; 0 for an unknown format or type. */
size_t gl_pixels_size(GLenum format, GLenum type, size_t width, size_t height, size_t depth);

/* Records glPixelStorei for each unpacking parameter that is not at its default: with its value, or with the default.
 */
void gl_pixels_record_unpacking(GlRecorder *recorder, bool to_default);

/* The program's state that bears on reading pixels back. */
typedef struct GlPacking {
    GLuint buffer;
    GLint store[16];
    GLfloat transfer[16];
} GlPacking;

/* Puts that state at its defaults in the current context, and back. Call between gl_quiet_begin() and gl_quiet_end().
 */
void gl_packing_reset(const GlContext *context, GlPacking *saved);
void gl_packing_restore(const GlContext *context, const GlPacking *saved);
/* Records all pixel store and transfer state. */
void gl_pixels_record_state(GlRecorder *recorder);
