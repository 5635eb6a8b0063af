/* Splits the frame into functions, by Call.section: one for each debug group that draws, and elsewhere one for each
 * render target. */
#pragma once

#include "serializer/gl/contexts.h"

void passes_init(GlLowering *gl);
/* Follows a call of the frame that runs. It comes before bindings_follow(). */
void passes_follow(GlLowering *gl, const LoweredContext *context, Call *call);
/* Once the whole frame is known: a frame of one pass stays in frame() itself. */
void passes_settle(GlLowering *gl);
