/* Sets aside the state of the program's context that bears on the HUD's copies (panel.h), and puts it back exactly.
 * The context must have OpenGL 3.0 or ES 3.0, and be outside glBegin, glNewList and any conditional render. Call these
 * on its thread, between gl_errors_suppress() and gl_errors_restore(). */
#pragma once

#include "capture/gl/driver/context.h"

/* Which optional state the context has, so that asking for it raises no error. */
typedef struct GlOptionalState {
    unsigned switches; /* a bit for each */
    bool has_viewport_array, has_window_rectangles;
} GlOptionalState;

enum { GL_WINDOW_COLOUR_BUFFERS = 4, GL_SAVED_STORES = 4 };

typedef struct GlSavedState {
    GlOptionalState optional;
    GLuint draw_framebuffer, read_framebuffer;
    GLenum draw_buffers[GL_WINDOW_COLOUR_BUFFERS], read_buffer; /* the window's */
    unsigned flipped;                                           /* a bit for each switch */

    bool shows;
    GLuint texture, renderbuffer, unpack_buffer;
    GLint stores[GL_SAVED_STORES];
} GlSavedState;

GlOptionalState gl_saved_state_probe(void);
/* Leaves the window bound for drawing and reading. Showing the HUD takes more than hiding it. False, with nothing
 * changed, if some state cannot be set aside. */
bool gl_saved_state_begin(GlSavedState *saved, GlContext *context, GlOptionalState optional, bool shows);
void gl_saved_state_end(const GlSavedState *saved, const GlContext *context);
