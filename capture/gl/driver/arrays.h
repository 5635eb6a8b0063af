/* Reads the arrays of the bound vertex array object, fixed-function and generic alike. */
#pragma once

#include "capture/gl/driver/call.h"

/* A fixed-function array: the command that sets it, and the names under which it is asked for. Where it has no name for
 * its size or type, they are fixed. */
typedef struct GlArrayKind {
    uint32_t command;
    GlFlavour flavours;
    GLenum enable, size, type, stride, buffer, pointer;
    GLint fixed_size;
    const char *input; /* its name in a vertex shader, less the number of a unit; null if it has none */
} GlArrayKind;

typedef struct GlArray {
    const GlArrayKind *kind; /* null for a generic attribute */
    GLuint index;            /* of the attribute, or the unit of texture coordinates */
    GLint size, stride;
    GLenum type;
    GLuint divisor, buffer;
    bool enabled, normalized, integer, is_long;
    const char *pointer;
} GlArray;

typedef struct GlArrays {
    size_t count;
    GlArray at[64];
} GlArrays;

/* Call between gl_errors_suppress() and gl_errors_restore(). */
void gl_arrays_read(GlContext *context, GlArrays *arrays, bool only_enabled);
/* Whether this is the name under which a fixed-function array is enabled. */
bool gl_arrays_has_name(GLenum name);
size_t gl_array_element_size(const GlArray *array);
/* The bytes from one element to the next. */
size_t gl_array_step(const GlArray *array);
/* A fixed-function array as it would be with the same values in floats, from the start of a buffer. */
GlArray gl_array_as_floats(const GlArray *array);
/* Whether it holds texture coordinates, which are reached through the client's active unit. */
bool gl_array_selects_unit(const GlArray *array);

/* Each place where a vertex array holds a buffer of vertices is a slot: the bindings by their numbers, then the
 * fixed-function arrays. */
enum { GL_ARRAY_SLOTS = 56 };

typedef struct GlSlotRange {
    int64_t first, count;
} GlSlotRange;

GLuint gl_array_slot(const GlArray *array);
/* The slots that a command with the trait `attaches` fills. */
GlSlotRange gl_array_slots_of(const GlCall *call);
