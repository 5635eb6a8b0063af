/* Reads again the shared objects that a context may have written before the frame, when another context's snapshot
 * could not see that yet (written/unflushed.h). The serializer puts the new contents in the place of the old. */
#pragma once

#include "capture/gl/snapshot/helper.h"

/* Through the helper, whose entry has finished the context's work. */
void gl_late_record(GlReader *reader);
