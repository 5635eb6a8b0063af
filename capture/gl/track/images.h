/* What is tracked of textures and renderbuffers, and of the framebuffers that they are attached to.
 *
 * An image can outlive its name: a deleted one stays attached to a framebuffer that was not bound, and the deleted
 * origin of a texture view lives on in the view. The driver goes on reporting the old name, which may since have gone
 * to another object. So attachments and views hold references, and the snapshot gives a deleted image a stand-in. */
#pragma once

#include "capture/gl/driver/level.h"
#include "capture/gl/encode/log.h"
#include "capture/gl/track/deleted_buffers.h"
#include "capture/gl/track/objects.h"

enum { GL_COLOR_ATTACHMENTS = 8, GL_ATTACHMENTS = GL_COLOR_ATTACHMENTS + 2 };

/* The layers of a stand-in that have their contents, by level and layer. */
typedef struct GlGivenLayers {
    Map whole;
    Map partial; /* those with only depth or only stencil; each value is one block of memory */
} GlGivenLayers;

/* What is noted of a texture as it is deleted, for its stand-in (snapshot/deleted_textures.h). */
typedef struct GlTextureRemains {
    const GlTextureKind *kind;
    GlLevel levels[GL_MOST_LEVELS];
    GlTexelFormat formats[GL_MOST_LEVELS];
    GLint samples;
    bool is_immutable;
    GlTextureView view; /* zeros unless it is one */
    GlLog storage;      /* the calls that give any other its levels, empty */
    GlLog filters;      /* which decide whether an image unit finds it complete */

    /* Of the last capture that made a stand-in. */
    uint32_t capture;
    GLuint stand_in;
    bool has_parameters;
    GlGivenLayers given;
    Map copies; /* of its attachments, by level and layer, until they are recorded */
} GlTextureRemains;

/* Leaves it empty. */
void gl_images_forget_given(GlGivenLayers *given);

/* The detail of a texture or renderbuffer. */
typedef struct GlImage {
    GlObject *origin; /* of a view: the texture whose storage it shares */
    GLenum target;    /* as it was last attached; 0 if the call did not say */
    GLint level;
    bool is_used_in_parts; /* it has had a view, or been attached as anything but level 0 of a 2D texture */
    bool has_been_on_image_unit;
    GlTextureRemains *remains;            /* or null */
    GLint width, height, samples, format; /* by gl_images_measure() */
    GLuint store;                         /* a buffer texture's buffer */
    struct GlBufferCopy *copy;            /* of that buffer, once it is deleted; its textures share it */
    struct GlImageLink *links;            /* to EGL images; sharing/egl_images.c keeps them */
    size_t link_count;

    /* Set by the snapshot. */
    uint32_t capture; /* in which `stand_in` names a renderbuffer with its contents */
    GLuint stand_in;
    bool unread;  /* the stand-in has yet to be recorded and deleted */
    GLenum kind;  /* a texture's target */
    GlLog extras; /* the calls that set its parameters from extensions */
} GlImage;

/* Made on first use. Null for a null object, and if memory runs out. */
GlImage *gl_images_detail(GlObject *object);
/* Sets the size and format, at the level last attached, of an object that has a GlImage; the width is 0 on failure. */
void gl_images_measure(GlContext *context, GlObject *object);
/* Call as a texture or renderbuffer is about to be deleted, while its size can still be asked for. Accepts null. */
void gl_images_before_deletion(GlContext *context, GlObject *object);
/* The buffer texture has been given this buffer. Accepts null. */
void gl_images_set_store(GlObject *texture, GLuint buffer);

/* By an index below GL_ATTACHMENTS: GL_COLOR_ATTACHMENT0 and so on, then depth, then stencil. */
GLenum gl_images_attachment_point(int index);
/* What is attached there, or null; and the same only if it has been deleted. */
GlObject *gl_images_attachment(const GlObject *framebuffer, int index);
GlObject *gl_images_deleted_attachment(const GlObject *framebuffer, int index);

GlHandler gl_images_attached, gl_images_bound_to_unit, gl_images_view_created;
