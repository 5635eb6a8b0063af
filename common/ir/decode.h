/* Turns a payload (record.h) back into a call. Any bytes are safe to give it. */
#pragma once

#include "common/ir/value.h"

typedef struct Span {
    const uint8_t *bytes;
    size_t size;
} Span;

/* Returns null if the payload is damaged. Data values point into `payload`, or into `spool` where they were stashed.
 * Untyped bytes and long arrays of numbers become VALUE_DATA. What could not be recorded becomes the call's problem. */
Call *decode_call(Arena *arena, const Api *api, const Command *command, Span payload, Span spool);
