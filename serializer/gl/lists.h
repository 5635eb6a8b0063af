/* Display lists. A list names others by number and finds them only when it runs, so each number is one object for the
 * whole capture, generated in the set-up, however often the frame deletes and redefines it. glCallLists adds offsets to
 * a base, which no variable can express, so it is printed as a glCallList for each. */
#pragma once

#include "serializer/gl/contexts.h"

void lists_init(GlLowering *gl);
void lists_init_context(GlLowering *gl, LoweredContext *context);
/* Returns whether the call was one of those about display lists, and is dealt with. */
bool lists_lower(GlLowering *gl, LoweredContext *context, Call *call);
/* Emits any other call: it is added to the output, and then runs, is compiled into the open list, or both. */
void lists_emit(GlLowering *gl, LoweredContext *context, Call *call);
