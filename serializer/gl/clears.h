/* Leaves out what an object held before the frame, where the frame never reads it (reads/reads.h), or clears or orphans
 * all of it first. That takes following the state which can keep a glClear from reaching every pixel; state that may do
 * so is taken to. */
#pragma once

#include "serializer/gl/contexts.h"

void clears_init(GlLowering *gl);
void clears_init_context(GlLowering *gl, LoweredContext *context);
/* Follows a call that runs. It comes before bindings_follow(). */
void clears_follow(GlLowering *gl, LoweredContext *context, Call *call);
/* Returns whether the call was the hook's note of a clear, which is not printed. */
bool clears_lower(GlLowering *gl, const LoweredContext *context, const Call *call);
/* Once the whole frame is known: returns whether a call of the set-up only gives contents that nothing reads. One
 * that also gives storage stays, and loses its contents. */
bool clears_drop(GlLowering *gl, Call *call);
