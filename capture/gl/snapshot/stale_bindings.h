/* Bindings that may hold a deleted object, for which the driver reports a name that is gone or has gone to a new object
 * (track/deleted_names.h). A texture unit's is told apart by a change to the live texture. A sampler's, an image unit's
 * and an indexed buffer's are told by when they were bound, which is followed from the first reuse of a name. A deleted
 * one gets a stand-in where it can be read. The snapshot lists the other such bindings, and the capture warns if the
 * frame may use one before it binds something else there. */
#pragma once

#include "capture/gl/encode/recorder.h"
#include "capture/gl/track/objects.h"

extern const GlContextPart gl_stale_bindings_part;

/* Call before the context's own objects and state are recorded, with its packing reset. */
void gl_stale_bindings_begin(GlContext *context);

/* Call after each command with the trait `binds_point`, in a display list too. */
void gl_stale_bindings_note_bind(const GlCall *call);

typedef enum GlPointHolds { POINT_HOLDS_NAMED, POINT_HOLDS_DELETED, POINT_HOLDS_EITHER } GlPointHolds;

/* What is bound at a point for which the driver reports that name. `target` is a buffer's, or GL_SAMPLER_BINDING or
 * GL_IMAGE_BINDING_NAME. `bound` gets a time (gl_objects_time()) no later than the bind. */
GlPointHolds gl_stale_bindings_at_point(GlContext *context, uint32_t object_class, GLuint name, GLenum target,
                                        GLuint index, uint32_t *bound);

/* Each takes the name that the driver reports. `target` is one of the active unit or of the context, or 0 for any other
 * binding that draws read. */
void gl_stale_bindings_check(GlRecorder *recorder, uint32_t object_class, GLuint name, GLenum target);
/* gl_names_live(), and that check. */
GLuint gl_stale_bindings_live_name(GlRecorder *recorder, uint32_t object_class, GLint name, GLenum target);
/* `feedback` is null for the default object. */
void gl_stale_bindings_check_feedback(GlRecorder *recorder, const GlObject *feedback, GLuint buffer);

/* Call before each call of the frame. It raises no error. */
void gl_stale_bindings_follow(const GlCall *call);
