/* glPopAttrib and glPopClientAttrib in a captured frame. What a level of those stacks holds cannot be asked for, so the
 * replay's levels from before the frame are empty. The pop of such a level is followed by calls that set the state
 * which it brought back, found by reading the state before and after. Call these on the context's thread. */
#pragma once

#include "capture/gl/driver/call.h"

extern const GlContextPart gl_attribute_stacks_part;

/* Call after the context's snapshot. */
void gl_attribute_stacks_begin_frame(GlContext *context);

/* How many levels the lists of one call pop, beyond those that they push. */
typedef struct GlListedPops {
    int in_all;
    int before_use; /* before their last action or push */
    bool leaves_primitive_open;
} GlListedPops;

/* Carries out a glCallList or glCallLists that has been recorded. */
void gl_attribute_stacks_run_lists(GlCall *call, GlListedPops pops);

GlHandler gl_attribute_stacks_pop;
