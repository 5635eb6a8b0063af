/* Records, through the helper, the images that OpenGL has no upload for: windows, renderbuffers and the layers of
 * multisample textures. Each of their buffers becomes a restore_* pseudo-call, with all of one sample's texels and then
 * all of the next's.
 *
 * glReadPixels would average the samples. So they are blitted into a multisample texture, from which a shader copies
 * one sample at a time into a plain one. OpenGL ES reads no depth or stencil, so there those go the same way. */
#pragma once

#include "capture/gl/driver/texture.h"
#include "capture/gl/encode/recorder.h"
#include "capture/gl/snapshot/helper.h"

/* One of the first three is set. */
typedef struct GlSurface {
    const GlWindow *window; /* on which the helper is current */
    GLuint renderbuffer, texture;
    GLint layer;   /* -1 if it has none */
    GLuint source; /* with `texture`: the texture and layer that are read for it */
    GLint source_layer;
    GLint width, height, samples;
    GLbitfield skipped; /* buffers, as for glClear, that are not to be recorded */
} GlSurface;

void gl_surface_record(GlReader *reader, GlRecorder *recorder, const GlSurface *surface);
/* The same for a source that has lost its name, and is on the active unit of the context itself, whose packing has been
 * reset. False if it cannot be read there (shaders/fetch.h). */
bool gl_surface_record_bound(GlRecorder *recorder, const GlTextureKind *kind, const GlSurface *surface);
/* From the read framebuffer to the draw framebuffer, in any context: what would change a blit is off meanwhile. */
void gl_surface_blit(GLint width, GLint height, GLbitfield buffers);
/* A new program with that fragment shader, whose one triangle, of three vertices with no attributes, covers the
 * viewport. */
GLuint gl_surface_cover_program(const GlReader *reader, const char *fragment);
/* The same with both shaders beginning in `version`. */
GLuint gl_surface_cover_program_in(const char *version, const char *fragment);
