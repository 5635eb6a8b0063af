/* The pipeline state of a frame as text, for an API whose replay cannot ask the driver for it. */
#pragma once

#include "analysis/reader/source.h"

/* From this statement of the frame on, `key` has this value; an empty one is none. Objects are named by variable.
 * A key that begins with "compute " applies to dispatches only, one with "ray_tracing " to traces, and one with
 * "graphics " to all the rest. The strings last until the visitor returns. */
typedef void StateVisitor(const Statement *statement, const char *key, const char *value, void *user);
