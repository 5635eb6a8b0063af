/* Calls of a captured frame that give a texture, renderbuffer or buffer storage which OpenGL did not make. An EGL image
 * is made again in the replay (snapshot/egl_images.h). Anything else becomes ordinary storage, and an upload of what
 * the frame found there. */
#pragma once

#include "capture/gl/sharing/egl_images.h"

/* The program has made an image of this object, which `context` can name. The context has joined the capture, but need
 * not be current. */
void gl_imports_image_created(GlContext *context, const GlObject *source, GlImageLink link);
/* The window system has given its pixels to the texture at this target. On the context's thread. */
void gl_imports_drawable_bound(GlContext *context, GLenum target);

GlHandler gl_imports_bind_image, gl_imports_give_texture_memory, gl_imports_give_buffer_memory, gl_imports_wait;
