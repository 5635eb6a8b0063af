/* Records windows: the format and the contents of each as the frame first uses it, and the reference picture. */
#pragma once

#include "capture/gl/driver/pixels.h"
#include "capture/gl/encode/recorder.h"
#include "capture/gl/snapshot/helper.h"

/* Records the window's creation and contents, once a capture. Accepts null. */
void gl_windows_record(GlContext *context, GlWindow *window);
/* The two halves of that, for a caller that enters the helper itself. The first is called in the context, and says
 * whether the second is due, in the helper. */
bool gl_windows_claim(GlContext *context, GlWindow *window);
void gl_windows_record_contents(GlReader *reader, const GlWindow *window);

enum { GL_WINDOW_BUFFERS = GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT };

/* Records, as calls of the frame, what some of those buffers hold now. */
void gl_windows_record_in_frame(GlContext *context, GlWindow *window, GLbitfield buffers);

/* Writes the reference picture. `is_stale` says that the window's buffers are not of its size (record/resize.h). */
void gl_windows_record_picture(GlContext *context, GlWindow *window, bool is_stale);

typedef struct GlWindowReading {
    GlPacking packing;
    GLenum target, buffer;
    GLuint framebuffer;
} GlWindowReading;

/* Between these, glReadPixels in the context itself gives the window's picture. */
void gl_windows_begin_reading(GlContext *context, const GlWindow *window, GlWindowReading *saved);
void gl_windows_end_reading(GlContext *context, const GlWindowReading *saved);
