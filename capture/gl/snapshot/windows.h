/* Records windows: the format and the contents of each as the frame first uses it, and the reference picture. */
#pragma once

#include "capture/gl/driver/pixels.h"
#include "capture/gl/encode/recorder.h"
#include "capture/gl/snapshot/helper.h"

/* Records the window's creation and contents, once a capture. Accepts null. */
void gl_windows_record(GlContext *context, GlWindow *window);
/* The two halves of that, for a caller that enters the helper itself. The first is called in the context, and says
 * whether the second is due, in the helper. The recorder is null for the set-up. */
bool gl_windows_claim(GlContext *context, GlWindow *window);
void gl_windows_record_contents(GlReader *reader, GlRecorder *recorder, const GlWindow *window);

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
