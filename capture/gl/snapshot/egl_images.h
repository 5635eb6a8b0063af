/* Records which objects share an EGL image (sharing/egl_images.h), and external textures.
 *
 * A sibling is recorded as any other object, with contents of its own, and with a note of its image. The serializer
 * joins those that the frame reaches. Where no sibling holds an image's texels for the replay, they are read from the
 * image itself. */
#pragma once

#include "capture/gl/encode/recorder.h"
#include "capture/gl/sharing/egl_images.h"

/* For a texture or renderbuffer whose set-up is being recorded. A texture must be bound. */
void gl_snapshot_egl_images_note(GlRecorder *recorder, const GlObject *object);
/* The group's external textures, which only OpenGL ES can read. Call it in the context, after the other textures. */
void gl_snapshot_egl_images_external_textures(GlContext *context);
/* What each unit has at GL_TEXTURE_EXTERNAL_OES. It may leave any unit active in the replay. */
void gl_snapshot_egl_images_bindings(GlRecorder *recorder);
/* Has the set-up make the image with the texels that it has now. Returns false if the driver would not give them. */
bool gl_snapshot_egl_images_load(GlContext *context, GlImageLink link, void *handle);

/* How a recorded call names an image. */
static inline GLeglImageOES gl_snapshot_egl_images_name(GLuint number)
{
    return (GLeglImageOES)(uintptr_t)number;
}
