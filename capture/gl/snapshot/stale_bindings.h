/* Bindings that may hold a deleted object, for which the driver reports a name that is gone or has gone to a new object
 * (track/deleted_names.h). A texture unit's can be told apart and read through the binding, and a deleted one gets a
 * stand-in. The snapshot lists the other such bindings, and the capture warns if the frame may use one before it binds
 * something else there. */
#pragma once

#include "capture/gl/encode/recorder.h"
#include "capture/gl/track/objects.h"

extern const GlContextPart gl_stale_bindings_part;

/* Call before the context's own objects and state are recorded, with its packing reset. */
void gl_stale_bindings_begin(GlContext *context);

/* Each takes the name that the driver reports. `target` is one of the active unit or of the context, or 0 for any other
 * binding that draws read. */
void gl_stale_bindings_check(GlRecorder *recorder, uint32_t object_class, GLuint name, GLenum target);
/* gl_names_live(), and that check. */
GLuint gl_stale_bindings_live_name(GlRecorder *recorder, uint32_t object_class, GLint name, GLenum target);
/* `feedback` is null for the default object. */
void gl_stale_bindings_check_feedback(GlRecorder *recorder, const GlObject *feedback, GLuint buffer);

/* Call before each call of the frame. It raises no error. */
void gl_stale_bindings_follow(const GlCall *call);
