/* Objects that outlive their names: a deleted texture or renderbuffer that is still attached to a framebuffer, a
 * deleted buffer that a vertex array still reads, the deleted origin of a texture view. The driver goes on reporting
 * the old name, which may since have gone to another object, so the snapshot gives each a stand-in with a spare name.
 */
#pragma once

#include "capture/gl/dispatch.h"
#include "capture/gl/objects.h"

enum { GL_COLOR_ATTACHMENTS = 8, GL_ATTACHMENTS = GL_COLOR_ATTACHMENTS + 2 };

/* The detail of a texture or renderbuffer. */
typedef struct GlImage {
    GlObject *origin; /* of a view: the texture whose storage it shares */
    GLenum target;    /* as it was last attached; 0 if the call did not say */
    GLint level;
    GLint width, height, samples, format; /* by gl_image_measure() */
    uint32_t capture;                     /* in which `stand_in` names a renderbuffer with its contents */
    GLuint stand_in;
    bool unread;             /* the stand-in is still in the driver */
    GLuint store;            /* a buffer texture's buffer */
    struct BufferCopy *copy; /* of that, once it is deleted */
    GLenum kind;             /* its target, as the last snapshot saw it */
    GlLog extras;            /* its parameters of other extensions (state.h), during a snapshot */
} GlImage;

/* Null for a null object, and if memory runs out. */
GlImage *gl_image_of(GlObject *object);

/* Sets the size and format, at the level last attached, of an object that has a GlImage; the width is 0 on failure. */
void gl_image_measure(GlContext *context, GlObject *object);

/* GL_COLOR_ATTACHMENT0 and so on, then depth, then stencil. */
GLenum gl_attachment_point(int index);
/* What is attached there, if it has been deleted. */
GlObject *gl_orphans_attached(const GlObject *framebuffer, int index);
/* Call as a texture or renderbuffer is about to be deleted. Accepts null. */
void gl_orphans_keep_image(GlContext *context, GlObject *image);

/* A deleted buffer cannot be read, and tracking every array's buffers would slow the most frequent calls. So buffers
 * are copied as they are deleted, if one of the newest few vertex arrays reads them: that is the idiom which makes
 * orphans. */
void gl_orphans_note_array(GlContext *context, GLuint name);
void gl_orphans_keep_buffers(GlContext *context, const GLuint *names, int64_t count);
/* Any other is at least known to be lost. That needs no tracking until a new buffer gets a name which an orphan may
 * have; from then on, the calls that attach buffers note when they did. */
void gl_orphans_note_buffer(GlContext *context, GlObject *buffer);
void gl_orphans_note_attaching(const GlCall *call);
/* Buffer textures are few, so theirs are all copied. */
void gl_orphans_note_store(GlContext *context, GLuint texture, GLuint buffer);
/* Records a stand-in if the texture's buffer is an orphan, and returns its name, or else 0. */
GLuint gl_orphans_record_store(GlContext *context, const GlObject *texture);
/* The same for the buffer at a target, where it can be read whatever has become of its name. */
GLuint gl_orphans_record_bound(GlContext *context, GLenum target);
/* Records stand-ins for the orphans of the bound vertex array, which is `array` or the default one. Returns the one for
 * its indices, or 0. */
GLuint gl_orphans_record_buffers(GlContext *context, const GlObject *array);
/* What to call the buffer that the driver reports as `name` in that slot (arrays.h). 0 if it is lost. */
GLuint gl_orphans_buffer_name(GlContext *context, const GlObject *array, GLuint slot, GLuint name);
