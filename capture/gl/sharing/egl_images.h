/* Which textures and renderbuffers are siblings: they share the storage of one EGL image, whatever their share groups.
 * OpenGL cannot be asked, so each keeps a link to the image's number, from eglCreateImage or glEGLImageTarget* until
 * it is given other storage. The link outlives the image's handle. Any thread may call these. */
#pragma once

#include "capture/gl/track/images.h"

typedef struct GlImageLink {
    GLuint number;
    bool is_foreign; /* its pixels come from outside OpenGL */
    bool is_source;  /* the image was made from this object */
    /* The source has been given storage again. That ends the sharing, but Mesa keeps storage that still fits. */
    bool is_respecified;
    GLenum target; /* GL_RENDERBUFFER, or the texture's target or face */
    GLint level, layer;
    GLint height; /* 0 if it is not known */
} GlImageLink;

/* The driver has made this handle. `link` has the source's target, level and layer; a null source is outside OpenGL.
 * Returns the link with its number, which is 0 if memory runs out. */
GlImageLink gl_egl_images_created(void *handle, GlObject *source, GlImageLink link);
void gl_egl_images_destroyed(void *handle);
/* The number, foreignness and height of a handle. All are 0 if it is not known. */
GlImageLink gl_egl_images_find(void *handle);
/* Returns false past the object's last link. */
bool gl_egl_images_link(const GlObject *object, size_t index, GlImageLink *link);
/* Whether this is the first call for the image in that capture, whose replay is from now on taken to have it. */
bool gl_egl_images_claim(uint32_t capture, GLuint number);

/* The height of a source, or 0. Call it in a context that can name the source. */
GLint gl_egl_images_measure(GlContext *context, GlObject *source, GlImageLink link);
/* The texture or renderbuffer that a call gives storage to; null for texture 0 or a proxy. On the context's thread. */
GlObject *gl_egl_images_subject(const GlCall *call);
/* The first is for glEGLImageTarget*. Call the second before any command that `respecifies`. */
GlHandler gl_egl_images_bound, gl_egl_images_respecify;
