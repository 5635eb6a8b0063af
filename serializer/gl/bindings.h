/* What is bound where, and which objects are attached to others or share their memory. Most calls name their object
 * only through a binding, so this follows each context as the driver did. */
#pragma once

#include "serializer/gl/contexts.h"

void bindings_init(GlLowering *gl);
void bindings_init_context(GlLowering *gl, LoweredContext *context);
/* Applies a call that runs. Every answer below is as of the last such call. */
void bindings_follow(GlLowering *gl, LoweredContext *context, Call *call);

/* What is bound to the target; `unit` matters only for textures, and `target` not for classes with one binding. */
Object *bindings_get(const LoweredContext *context, const ObjectClass *object_class, GLenum target, unsigned unit);
/* The texture that a sampler finds there. That may be one which another context has deleted. */
Object *bindings_sampled(const LoweredContext *context, GLenum target, unsigned unit);
/* The bound vertex array's index buffer. That may be one which was deleted while another array was bound. */
Object *bindings_indices(const LoweredContext *context);
/* How many texture units the context has. */
unsigned bindings_unit_count(const LoweredContext *context);
/* A table, only to be read, whose values are all that is bound. Some may be null. */
GHashTable *bindings_all(const LoweredContext *context);
/* The program that glUniform would change. */
Object *bindings_program(const GlLowering *gl, const LoweredContext *context);
unsigned bindings_active_unit(const LoweredContext *context);
unsigned bindings_client_unit(const LoweredContext *context);
GLenum bindings_matrix_mode(const LoweredContext *context);
GLuint bindings_list_base(const LoweredContext *context);

/* The object that the call edits, or null for a default object. */
Object *bindings_subject(const GlLowering *gl, const LoweredContext *context, const Call *call);
/* The texture unit that the call acts on. */
unsigned bindings_unit(const LoweredContext *context, const Call *call);
/* The framebuffer that the call names, or else the bound one; null for the window's. */
Object *bindings_draw_framebuffer(const LoweredContext *context, const Call *call);
Object *bindings_read_framebuffer(const LoweredContext *context, const Call *call);
/* Whether the call, which is yet to be followed, is the frame's and pops attributes that were pushed before the frame.
 */
bool bindings_pops_earlier_push(const GlLowering *gl, const LoweredContext *context, const Call *call);

/* 0 if it has none yet. */
GLenum bindings_texture_target(const GlLowering *gl, const Object *texture);
/* A table, only to be read, whose values are the attached images. Some may be null. */
GHashTable *bindings_attachments(const GlLowering *gl, const Object *framebuffer);
/* The object whose memory a view, buffer texture or mapping shares, or null. */
Object *bindings_storage(const GlLowering *gl, const Object *object);
void bindings_share_storage(GlLowering *gl, const Object *object, Object *storage);
/* Whether the buffer was mapped when the frame began, or is now. */
bool bindings_is_mapped_at_either_end(const GlLowering *gl, const Object *buffer);
