/* The names that a share group has deleted, and what that means for the next object to take one.
 *
 * A deletion unbinds an object from the deleting context alone, and takes it out of no vertex array or transform
 * feedback object but the bound ones. Everywhere else the driver goes on reporting the old name, which a new object may
 * have taken. Following every bind while idle would be slow, so only deletions are noted. */
#pragma once

#include "capture/gl/driver/context.h"
#include "capture/gl/encode/log.h"

extern const GlGroupPart gl_deleted_names_part;

/* Bindings of contexts and of transform feedback objects. Times are counts of the group's deletions. Call these
 * with the group's lock held, or its gate for writing. */

/* `has_feedbacks` says that the context has transform feedback objects besides the default one. */
void gl_deleted_names_add(const GlContext *context, uint32_t object_class, GLuint name, uint32_t time,
                          bool has_feedbacks);
/* Whether a new object's name may be that of a deleted one which is still bound somewhere. */
bool gl_deleted_names_may_have(const GlGroup *group, uint32_t object_class, GLuint name);
/* For such a name: whether the deleted object may be bound in this context, or `in_feedback` in one of its transform
 * feedback objects, where that context or object was made at the time `since`. */
bool gl_deleted_names_may_be_bound(const GlContext *context, uint32_t object_class, GLuint name, uint32_t since,
                                   bool in_feedback);
/* Whether more than one deleted object may have had the name. */
bool gl_deleted_names_is_repeated(const GlGroup *group, uint32_t object_class, GLuint name);

/* What a binding cannot tell of a buffer or a sampler, noted as it is deleted where contexts share. */
typedef struct GlRemnant {
    uint32_t object_class;
    GLuint name;
    uint32_t since;   /* the time at which it was made */
    size_t size;      /* of a buffer */
    GlLog parameters; /* the calls that set a sampler's, each naming it in its first argument */
} GlRemnant;

/* Takes the log. It may push out another remnant. */
void gl_deleted_names_keep(GlGroup *group, GlRemnant remnant);
/* Of the deleted object that was bound under that name, no earlier than the time `bound`. Null if it has been pushed
 * out, or if that may have been an earlier object of the same name. */
const GlRemnant *gl_deleted_names_remnant(const GlGroup *group, uint32_t object_class, GLuint name, uint32_t bound);

/* Buffers in vertex arrays. The buffer clock orders the next use of a deleted buffer's name, and the calls
 * that attach buffers. It stays at 0 until there is something to order. These take no lock. */

/* A buffer is being deleted, and a vertex array may go on reading it. */
void gl_deleted_names_add_held_buffer(GlGroup *group, GLuint name);
/* Whether a vertex array may hold a deleted buffer of that name. */
bool gl_deleted_names_may_hold_buffer(const GlGroup *group, GLuint name);
/* For a new buffer: the time of its creation if that is so of its name, else 0. From
 * the first such buffer on, the commands with the trait `attaches` stay hooked. */
uint64_t gl_deleted_names_time_new_buffer(GlGroup *group, GLuint name);
/* Whether there has been such a buffer. */
bool gl_deleted_names_are_reused(const GlGroup *group);
uint64_t gl_deleted_names_buffer_time(const GlGroup *group);
