/* Keeps the set-up short. The hook records every piece of state, marking what is at its default. A default has to be
 * printed only if something else may change it: the frame, so that the reset must put it back, or the set-up of an
 * object, which leaves its bindings behind. Commands that set the same state are a family
 * (common/model/gl/effects.rules). */
#pragma once

#include "serializer/gl/contexts.h"

void state_init_context(GlLowering *gl, LoweredContext *context);
/* Notes the state that a call which runs may change. It comes before bindings_follow(). */
void state_follow(const GlLowering *gl, LoweredContext *context, const Call *call);
/* Notes that any state of this family may change. The name must be a literal. */
void state_touch_family(LoweredContext *context, const char *family);
/* Whether the hook has added this call to the frame, to set a default that has never been anything else. */
bool state_is_needless(const GlLowering *gl, const LoweredContext *context, const Call *call);
/* For calls that are pruned: drops the defaults that nothing changes, and the selectors that then select nothing. */
void state_trim(GlLowering *gl);
