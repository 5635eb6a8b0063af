/* Copies the elements that a draw reads of its arrays, at their places, with zeros for all that lies between: the other
 * members of the program's structures, and the vertices that no index names. */
#pragma once

#include "capture/gl/driver/arrays.h"
#include "capture/gl/encode/recorder.h"
#include "capture/gl/vertices/draw_range.h"

/* One array's part of a draw. Interleaved arrays overlap, and each is given the whole of their bytes, so that they
 * share a blob. */
typedef struct GlArrayBytes {
    uintptr_t begin, end; /* addresses, or offsets into the array's buffer */
    uint64_t hash;
    uint8_t *copy;
    bool owns_copy;
} GlArrayBytes;

typedef struct GlArrayCopies {
    GlArrays arrays;
    GlArrayBytes bytes[COUNT_OF(((GlArrays *)0)->at)];
} GlArrayCopies;

/* Of the enabled arrays in the program's memory, and for a display list of those in buffers too. Warns of any that it
 * cannot copy. Call it on the context's thread, between gl_errors_suppress() and gl_errors_restore(). */
void gl_array_bytes_copy(GlRecorder *recorder, const GlDrawElements *elements, GlArrayCopies *copies);
/* Frees the copies, and leaves the rest. */
void gl_array_bytes_finish(GlArrayCopies *copies);
