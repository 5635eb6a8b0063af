/* Bindings that may hold a deleted object. A deletion unbinds it from the deleting context alone, and from no
 * transform feedback object but the bound one; the driver goes on reporting the old name, which a new object may have
 * taken. Nothing tells the two apart, short of following every bind while idle. So only deletions are noted, and a
 * capture warns if the frame may use a binding whose name has such a past. */
#pragma once

#include "capture/gl/dispatch.h"
#include "capture/gl/objects.h"

/* Call these two with the group's lock held. */
void gl_doubts_note_birth(const GlContext *context, GlObject *object);
void gl_doubts_note_death(GlContext *context, const GlObject *object);

/* For the snapshot, each with the name that the driver reports. This one is for a target of the active unit, or of the
 * context; a `target` of 0 stands for any other binding that draws read. */
void gl_doubts_check_binding(GlRecorder *recorder, uint32_t object_class, GLuint name, GLenum target);
/* `feedback` is null for the default object. */
void gl_doubts_check_feedback(GlRecorder *recorder, const GlObject *feedback, GLuint buffer);

/* Before each call of the frame, while the context has doubts. */
void gl_doubts_follow(const GlCall *call);
