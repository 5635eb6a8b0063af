/* Stand-ins for deleted textures that a framebuffer, a view or another context's unit still holds.
 *
 * All that hold one texture get one stand-in, so that what the frame draws through one shows through the others. Its
 * shape is noted as the texture is deleted. Each of its layers is then read through the first holder that reaches it,
 * since a context that joins the capture later may find the frame's own draws there. A texture that has only ever been
 * one whole attachment of one context needs none of this, and becomes a renderbuffer (framebuffers.h).
 *
 * Except for the handler, call these within a snapshot. */
#pragma once

#include "capture/gl/driver/texture.h"
#include "capture/gl/encode/recorder.h"
#include "capture/gl/snapshot/helper.h"
#include "capture/gl/track/objects.h"

extern const GlGroupPart gl_deleted_textures_part;

/* glDeleteTextures. */
GlHandler gl_deleted_textures_delete;

/* The project's name for a texture: its own, or that of its stand-in, which is recorded on first use. 0 for a deleted
 * one whose shape was not noted. */
GLuint gl_deleted_textures_name(GlContext *context, GlObject *texture);

/* Records the contents of a view, which is bound, as those of the stand-in for its deleted origin. */
void gl_deleted_textures_record_view(GlReader *reader, const GlTextureKind *kind, GlObject *view);

/* For a deleted texture at that point of the read framebuffer, in the context itself. Returns a new texture of the same
 * size and format, into which the caller is to blit that plane; or 0 if the stand-in needs nothing from there. */
GLuint gl_deleted_textures_copy_of_attachment(GlContext *context, GlObject *texture, GLenum point, GLenum *target);
/* Through the helper, after the group's textures: records those copies, and deletes them. */
void gl_deleted_textures_record_copies(GlReader *reader);

/* The stand-in for the deleted texture on the active unit, which is read there. It is 0 on ES before 3.1, and for a
 * buffer texture whose buffer's name is in use again. Call it in the context itself, with its packing reset. */
GLuint gl_deleted_textures_name_bound(GlContext *context, const GlTextureKind *kind);
/* The same for an image unit, which was bound no earlier than the time `bound`. 0 if it cannot be read there. */
GLuint gl_deleted_textures_name_on_image_unit(GlContext *context, GLuint unit, uint32_t bound);
