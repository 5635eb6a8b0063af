/* What the frame's calls can read. A program leaves much bound that its frame never reads, such as the textures of an
 * earlier screen, and a project must not hold that.
 *
 * An object is used if a call names it or acts on it. Its contents are read only where a call can see them: through
 * the active uniforms and attributes of the programs in use, the enabled fixed-function units and arrays, and the
 * enabled depth and stencil tests. What cannot be told counts as read. */
#pragma once

#include "serializer/gl/contexts.h"

void reads_init(GlLowering *gl);
void reads_init_context(GlLowering *gl, LoweredContext *context);
/* Follows a call that runs. It comes before bindings_follow(). */
void reads_follow(GlLowering *gl, LoweredContext *context, Call *call);
/* Follows a call of the frame as it is compiled into a display list, which copies what it reads of buffers. */
void reads_follow_compiled(GlLowering *gl, LoweredContext *context, const Call *call);
/* Says that these planes are read by other means than a call, as by a present or a sibling. */
void reads_note(GlLowering *gl, Object *object, GLbitfield planes);

/* Which of an object's contents have been read so far, as glClear's bits. Any but GL_DEPTH_BUFFER_BIT and
 * GL_STENCIL_BUFFER_BIT goes with the colours; a buffer has all or none. */
GLbitfield reads_planes(const GlLowering *gl, const Object *object);
/* The plane that a call of restore_window() or its kin gives; 0 for any other call. */
GLbitfield reads_restored_plane(const Call *call);

/* Whether the call gives a mutable buffer new storage, and so ends its contents without reading them. */
bool reads_orphans(const Call *call);

/* Once the whole frame is known: has the contexts begin without the objects that are not used, and drops from both
 * lists what only gives contents or text that nothing reads. */
void reads_settle(GlLowering *gl, GPtrArray *context_state, GPtrArray *frame);
