/* Records framebuffers and renderbuffers. A deleted image that is still attached can be reached only through the
 * context's own framebuffer. So it is copied there to a new renderbuffer, which is its stand-in, or to a texture
 * (deleted_textures.h). The helper then reads that. */
#pragma once

#include "capture/gl/encode/recorder.h"
#include "capture/gl/snapshot/helper.h"

/* Call in the context. Returns whether there are stand-ins for the next to read. */
bool gl_snapshot_framebuffers_make_stand_ins(GlContext *context);
/* Through the helper: the stand-ins, which it deletes, and with `shared_too` all of the group's renderbuffers. */
void gl_snapshot_framebuffers_renderbuffers(GlReader *reader, bool shared_too);
/* The contents of one, a second time. */
void gl_snapshot_framebuffers_renderbuffer_again(GlReader *reader, GLuint name);
void gl_snapshot_framebuffers(GlContext *context);
/* The buffers of the default framebuffer, and the bindings. */
void gl_snapshot_framebuffers_state(GlRecorder *recorder);
