/* Leaves out what an image held before the frame, where the frame clears all of it before anything may read it. That
 * takes following the state which can keep a glClear from reaching every pixel; state that may do so is taken to. */
#pragma once

#include "serializer/gl/contexts.h"

void clears_init(GlLowering *gl, const GPtrArray *recorded);
void clears_init_context(GlLowering *gl, LoweredContext *context);
/* Follows a call that runs. It comes before bindings_follow(). */
void clears_follow(GlLowering *gl, LoweredContext *context, Call *call);
/* Says that the window or image is read by other means than a call, as by a present or a sibling. */
void clears_note_read(GlLowering *gl, const Object *image);
/* Returns whether the call was the hook's note of a clear, which is not printed. */
bool clears_lower(GlLowering *gl, const LoweredContext *context, const Call *call);
/* Once the whole frame is known: returns whether a call of the set-up only gives contents that are cleared unread. One
 * that also gives storage stays, and loses its contents. */
bool clears_drop(GlLowering *gl, Call *call);
