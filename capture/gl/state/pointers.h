/* Records the calls that set one array of vertices. Texture coordinates are reached through the client's active unit:
 * select the array's before its pointer or its enable, and afterwards put the context's own unit back. */
#pragma once

#include "capture/gl/driver/arrays.h"
#include "capture/gl/encode/recorder.h"
#include "common/wire/record.h"

/* Does nothing for an array that has no unit. */
void gl_pointers_record_select(GlRecorder *recorder, const GlArray *array);
/* `extent` says whether the pointer is an offset, or which bytes lie behind it. */
void gl_pointers_record(GlRecorder *recorder, const GlArray *array, Extent extent);
void gl_pointers_record_enable(GlRecorder *recorder, const GlArray *array);
void gl_pointers_record_unit(GlRecorder *recorder);
