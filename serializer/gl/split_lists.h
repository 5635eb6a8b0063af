/* Display lists that the project holds in parts, because of a call whose meaning is known only when it runs:
 *
 *   - glCallLists adds offsets to the list base, which no variable can express;
 *   - the name of a query, pipeline or transform feedback object is that of the calling context;
 *   - the harness must see a read of the window, and each use of the accumulation buffer.
 *
 * The calls between those are compiled as lists of their own. Where the program calls the list, the frame calls each
 * part and makes the other calls itself. A list that calls such a list is split too. Outside a list, glCallLists
 * becomes a glCallList for each offset. */
#pragma once

#include "serializer/gl/contexts.h"

/* Looks through all the recorded calls, since a list may be compiled before one that it calls. */
void split_lists_init(GlLowering *gl, const GPtrArray *recorded);
void split_lists_init_context(GlLowering *gl, LoweredContext *context);
/* Comes before lists_lower(). Returns whether the call is dealt with. */
bool split_lists_lower(GlLowering *gl, LoweredContext *context, Call *call);
