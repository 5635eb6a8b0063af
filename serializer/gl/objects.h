/* From OpenGL's names to objects, and the calls that make and delete one. */
#pragma once

#include "serializer/gl/contexts.h"

void objects_init(GlLowering *gl);
/* Turns the call's names into objects, and reads their labels. A name that no call generated gets its object where
 * OpenGL would make one. A call that needs a mapping which was not recorded is disabled. */
void objects_resolve(GlLowering *gl, LoweredContext *context, Call *call);
/* Makes an object for a name that no call generated, with a call that does: in the frame, or else in the set-up. */
Object *objects_generate(GlLowering *gl, LoweredContext *context, const ObjectClass *object_class, uint64_t name,
                         bool in_frame);
/* As Lowering.destroy. */
void objects_destroy(Capture *capture, Object *object, GPtrArray *out);
