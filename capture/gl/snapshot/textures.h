/* Records textures and samplers. */
#pragma once

#include "capture/gl/driver/texture.h"
#include "capture/gl/encode/recorder.h"
#include "capture/gl/snapshot/helper.h"
#include "capture/gl/track/objects.h"

/* Call in the context itself, before the next: the helper may lack the context's extensions, so the parameters that
 * those add are read here and kept with each texture. */
void gl_snapshot_textures_note_extension_state(GlContext *context);
/* All of the group's, through the helper. */
void gl_snapshot_textures(GlReader *reader);
/* The contents of one, a second time; for a view, of the texture whose storage it shares. */
void gl_snapshot_textures_again(GlReader *reader, GlObject *texture);
void gl_snapshot_textures_samplers(GlContext *context);
/* glDeleteSamplers. A sampler has no query but by name, so its parameters are noted for the next. */
GlHandler gl_snapshot_textures_delete_samplers;
/* Records a stand-in for the sampler that was bound under that name, no earlier than the time `bound`. Returns its
 * name, or 0 if its parameters are not known. */
GLuint gl_snapshot_textures_sampler_stand_in(GlContext *context, GLuint deleted, uint32_t bound);

/* The textures that have the name 0, which belong to the context: their images, and their parameters. */
void gl_snapshot_textures_default_images(GlReader *reader);
void gl_snapshot_textures_default_state(GlRecorder *recorder);

/* The texture is bound, and null for texture 0. */
typedef void GlTextureVisitor(GlContext *context, const GlTextureKind *kind, GlObject *texture, void *user);
/* Visits each texture that has parameters, in the context itself. The caller holds the group's gate. */
void gl_snapshot_textures_visit(GlContext *context, GlTextureVisitor *visit, void *user);
