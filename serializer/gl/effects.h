/* Marks what the frame changes, as Tracked.effects. To mark too much only makes the reset longer, so what may change is
 * marked. */
#pragma once

#include "serializer/gl/contexts.h"

void effects_init_context(GlLowering *gl, LoweredContext *context);
/* Marks what a call that runs changes. It comes before bindings_follow(). */
void effects_follow(GlLowering *gl, LoweredContext *context, Call *call);
/* Gives an Effect to the object and to those whose memory it shares. */
void effects_mark(GlLowering *gl, LoweredContext *context, Object *object, unsigned effect);
/* Once the whole frame is known: marks for remaking what these set-up calls could not restore in place. */
void effects_settle(GlLowering *gl, const GPtrArray *setup, const GPtrArray *context_state);
/* Whether the reset must first end what is begun, and pop what is pushed. */
bool effects_need_unwinding(const LoweredContext *context);
