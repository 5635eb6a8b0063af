/* Which buffers each vertex array object reads its vertices from. After a call that this does not follow in detail, an
 * array is taken to read every buffer that it has been given. */
#pragma once

#include "serializer/gl/contexts.h"

void arrays_init_context(GlLowering *gl, LoweredContext *context);
/* Follows a call that runs. It comes before bindings_follow(). */
void arrays_follow(GlLowering *gl, const LoweredContext *context, Call *call);

typedef void ArrayBufferVisitor(GlLowering *gl, Object *buffer);
/* Visits the buffers of the bound vertex array's enabled arrays. `attributes` has a bit for each generic one that
 * counts. A buffer that has been visited before may be passed over. */
void arrays_visit(GlLowering *gl, const LoweredContext *context, uint32_t attributes, ArrayBufferVisitor *visit);
