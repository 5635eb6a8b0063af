/* The helper: a second context of the program's share group, with all its state at the defaults, through which shared
 * objects and windows are read. The program's pixel store, open queries, conditional render and debug callback then
 * cannot spoil a read, and a read cannot spoil them. For OpenGL ES the helper is a desktop context where the driver
 * allows it, since only those can read every kind of texture. */
#pragma once

#include "capture/gl/driver/context.h"

extern const GlContextPart gl_helper_part;

/* Floats, integers and unsigned integers; and the kinds of texture that OpenGL ES can sample. */
enum { GL_SAMPLE_KINDS = 3, GL_ES_TEXTURE_KINDS = 5 };

/* The context through which objects are being read. Recorded calls must suit `context`, whichever that is. */
typedef struct GlReader {
    GlContext *context;
    void *helper; /* null while it is `context` itself */
    bool desktop;
    bool has_attached; /* set it after attaching one of the program's renderbuffers */
    /* Made on first use by surface.c, and then by es_images.c; deleted on leaving. */
    GLuint programs[GL_SAMPLE_KINDS * (2 + GL_ES_TEXTURE_KINDS)];
} GlReader;

/* Makes a new helper current, on the window or, for null, on the context's. False, with the capture abandoned and the
 * context still current, if the driver gives none. */
bool gl_helper_enter(GlReader *reader, GlContext *context, const GlWindow *window);
/* The same on the context's window, with a helper that is of OpenGL ES if the context is. */
bool gl_helper_enter_alike(GlReader *reader, GlContext *context);
/* Makes the program's context current again. */
void gl_helper_leave(GlReader *reader);
