/* Records the storage and the texels of the texture that is bound to the kind's target.
 *
 * The format for reading and uploading is chosen from what the driver says it stores, so that nothing is lost on the
 * way and no table of internal formats has to keep up with the registry. */
#pragma once

#include "capture/gl/driver/texture.h"
#include "capture/gl/encode/recorder.h"
#include "capture/gl/snapshot/helper.h"

/* What must be there before any upload: immutable, multisample or buffer storage. `store` is the stand-in for a buffer
 * texture's deleted buffer, or 0. */
void gl_texture_images_record_storage(GlRecorder *recorder, const GlTextureKind *kind, GLuint store);
/* Every face and level. */
void gl_texture_images_record(GlReader *reader, GlRecorder *recorder, const GlTextureKind *kind, GLuint name);
