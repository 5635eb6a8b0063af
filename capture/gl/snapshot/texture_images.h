/* Records the storage and the texels of the texture that is bound to the kind's target.
 *
 * The format for reading and uploading is chosen from what the driver says it stores, so that nothing is lost on the
 * way and no table of internal formats has to keep up with the registry. */
#pragma once

#include "capture/gl/driver/level.h"
#include "capture/gl/encode/recorder.h"
#include "capture/gl/snapshot/helper.h"
#include "capture/gl/track/images.h"

/* A texture of the project's that is to get the texels of another. */
typedef struct GlImageDestination {
    const GlTextureKind *kind;
    GLuint name;
    GLint level, layer; /* where the source's first ones go; a cube map's faces count as layers */
    /* If set, the destination has its storage, and this is the set of that storage's layers which already have their
     * contents. Those are skipped, and the others are added. */
    GlGivenLayers *given;
    GLbitfield missing; /* with `given`: the plane, depth or stencil, that the source lacks and a later one may give */
    GlTextureView view; /* where the destination lies in that storage */
} GlImageDestination;

/* What must be there before any upload: immutable, multisample or buffer storage. `store` is the stand-in for a buffer
 * texture's deleted buffer, or 0. */
void gl_texture_images_record_storage(GlRecorder *recorder, const GlTextureKind *kind, GLuint store);
/* All its storage with no texels, and the parameters that say which levels count. */
void gl_texture_images_record_empty(GlRecorder *recorder, const GlTextureKind *kind);
void gl_texture_images_record_view(GlRecorder *recorder, const GlTextureKind *kind, GLuint name, GLuint viewed,
                                   GlTextureView view);
/* Every face and level. */
void gl_texture_images_record(GlReader *reader, GlRecorder *recorder, const GlTextureKind *kind, GLuint name);
/* The same into another texture, which the recorded calls have bound. `name` is 0 for a texture that has lost its own.
 */
void gl_texture_images_record_into(GlReader *reader, GlRecorder *recorder, const GlTextureKind *kind, GLuint name,
                                   const GlImageDestination *to);

/* For texels that the caller reads, of a level of a texture of that kind. Whether the destination needs any layer. */
bool gl_texture_images_needs_any(const GlImageDestination *to, const GlTextureKind *kind, const GlLevel *image);
/* An upload for each run of layers that it needs. The format is zeros for compressed texels. The texels may be
 * changed. */
void gl_texture_images_record_layers(GlRecorder *recorder, const GlTextureKind *kind, const GlLevel *image,
                                     GlTexelFormat format, Extent all, const GlImageDestination *to);
