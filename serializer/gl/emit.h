/* The two steps that each ordinary call takes through the modules. A call in a display list takes the first when it is
 * compiled, and the second each time that the list runs. */
#pragma once

#include "serializer/gl/contexts.h"

/* Resolves the call's objects and adds it to the output. Returns false if it is dropped or disabled, and so never runs.
 */
bool emit_add(GlLowering *gl, LoweredContext *context, Call *call);
/* Tells each module that the call runs. */
void emit_run(GlLowering *gl, LoweredContext *context, Call *call);
