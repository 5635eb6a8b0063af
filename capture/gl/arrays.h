/* The arrays of the bound vertex array object, fixed-function and generic alike. */
#pragma once

#include "capture/gl/dispatch.h"

typedef struct GlArray {
    const struct GlArrayKind *kind; /* null for a generic attribute */
    GLuint index;                   /* of the attribute, or the unit of texture coordinates */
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

/* Call between gl_quiet_begin() and gl_quiet_end(). */
void gl_arrays_read(GlContext *context, GlArrays *arrays, bool only_enabled);
size_t gl_array_element_size(const GlArray *array);
size_t gl_array_step(const GlArray *array);

/* Each place where a vertex array holds a buffer of vertices is a slot: the bindings by their numbers, then the
 * fixed-function arrays. */
enum { GL_ARRAY_SLOTS = 56 };

typedef struct GlSlots {
    int64_t first, count;
} GlSlots;

GLuint gl_array_slot(const GlArray *array);
/* Those that a command with the trait `attaches` fills. */
GlSlots gl_array_slots_of(const GlCall *call);

/* Texture coordinates are reached through a client unit: select the array's before the next two, and afterwards put
 * the context's own back with gl_arrays_record_unit(). */
bool gl_array_selects_unit(const GlArray *array);
void gl_array_record_select(GlRecorder *recorder, const GlArray *array);
void gl_array_record_pointer(GlRecorder *recorder, const GlArray *array, Extent extent);
void gl_array_record_enable(GlRecorder *recorder, const GlArray *array);
void gl_arrays_record_unit(GlRecorder *recorder);

/* Bytes in one value of a type of vertex, index or pixel; 0 if it is unknown. */
size_t gl_type_size(GLenum type);
/* Whether one value of the type holds all the components. */
bool gl_type_is_packed(GLenum type);
