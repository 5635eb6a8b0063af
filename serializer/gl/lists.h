/* Display lists. A list names others by number and finds them only when it runs, so each number is one object for the
 * whole capture, generated in the set-up, however often the frame deletes and redefines it. */
#pragma once

#include "serializer/gl/contexts.h"

void lists_init(GlLowering *gl);
void lists_init_context(GlLowering *gl, LoweredContext *context);
/* Returns whether the call was one of those about display lists, and is dealt with. */
bool lists_lower(GlLowering *gl, LoweredContext *context, Call *call);
/* Emits any other call: it is added to the output, and then runs, is compiled into the open list, or both. */
void lists_emit(GlLowering *gl, LoweredContext *context, Call *call);

/* These emit a glNewList with GL_COMPILE, and a glEndList, with the tag and owner of `like`. The comment may be null.
 */
void lists_open(GlLowering *gl, LoweredContext *context, const Object *list, const Call *like, const char *comment);
void lists_close(GlLowering *gl, LoweredContext *context, const Call *like);
bool lists_is_open(const LoweredContext *context);
