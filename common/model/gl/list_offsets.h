/* The array that glCallLists takes. The hook and the serializer must agree on which lists it names. */
#pragma once

#include "common/model/gl_model.h"

#include <string.h>

/* Lists nest no deeper than this. */
enum { GL_DEEPEST_LIST_NESTING = 64 };

/* The bytes of one offset; 0 for a type that glCallLists refuses. */
static inline size_t gl_list_offsets_size(uint64_t type)
{
    static const size_t SIZES[] = {1, 1, 2, 2, 4, 4, 4, 2, 3, 4};
    return type >= GL_BYTE && type <= GL_4_BYTES ? SIZES[type - GL_BYTE] : 0;
}

static inline GLuint gl_list_offsets_read(uint64_t type, const uint8_t *bytes)
{
    GLuint offset = 0;
    size_t size = gl_list_offsets_size(type);
    for (size_t i = 0; i < size; i++)
        offset = offset << 8 | bytes[type >= GL_2_BYTES ? i : size - 1 - i];
    float real;
    memcpy(&real, &offset, sizeof real);
    if (type == GL_FLOAT)
        return real > -2e9F && real < 2e9F ? (GLuint)(GLint)real : 0;
    return type == GL_BYTE ? (GLuint)(GLbyte)offset : type == GL_SHORT ? (GLuint)(GLshort)offset : offset;
}
