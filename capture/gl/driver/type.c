#include "capture/gl/driver/type.h"

static const struct {
    GLenum type;
    uint8_t size;
    bool packed;
} types[] = {
    {GL_FLOAT, 4, false},
    {GL_UNSIGNED_BYTE, 1, false},
    {GL_UNSIGNED_SHORT, 2, false},
    {GL_UNSIGNED_INT, 4, false},
    {GL_BYTE, 1, false},
    {GL_SHORT, 2, false},
    {GL_INT, 4, false},
    {GL_DOUBLE, 8, false},
    {GL_FIXED, 4, false},
    {GL_HALF_FLOAT, 2, false},
    {GL_HALF_FLOAT_OES, 2, false},
    {GL_2_BYTES, 2, false},
    {GL_3_BYTES, 3, false},
    {GL_4_BYTES, 4, false},
    {GL_INT64_ARB, 8, false},
    {GL_UNSIGNED_INT64_ARB, 8, false},
    {GL_UNSIGNED_BYTE_3_3_2, 1, true},
    {GL_UNSIGNED_BYTE_2_3_3_REV, 1, true},
    {GL_UNSIGNED_SHORT_5_6_5, 2, true},
    {GL_UNSIGNED_SHORT_5_6_5_REV, 2, true},
    {GL_UNSIGNED_SHORT_4_4_4_4, 2, true},
    {GL_UNSIGNED_SHORT_4_4_4_4_REV, 2, true},
    {GL_UNSIGNED_SHORT_5_5_5_1, 2, true},
    {GL_UNSIGNED_SHORT_1_5_5_5_REV, 2, true},
    {GL_UNSIGNED_SHORT_8_8_MESA, 2, true},
    {GL_UNSIGNED_SHORT_8_8_REV_MESA, 2, true},
    {GL_UNSIGNED_INT_8_8_8_8, 4, true},
    {GL_UNSIGNED_INT_8_8_8_8_REV, 4, true},
    {GL_UNSIGNED_INT_10_10_10_2, 4, true},
    {GL_UNSIGNED_INT_2_10_10_10_REV, 4, true},
    {GL_INT_2_10_10_10_REV, 4, true},
    {GL_UNSIGNED_INT_24_8, 4, true},
    {GL_UNSIGNED_INT_10F_11F_11F_REV, 4, true},
    {GL_UNSIGNED_INT_5_9_9_9_REV, 4, true},
    {GL_FLOAT_32_UNSIGNED_INT_24_8_REV, 8, true},
};

size_t gl_type_size(GLenum type)
{
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (types[i].type == type)
            return types[i].size;
    return 0;
}

bool gl_type_is_packed(GLenum type)
{
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (types[i].type == type)
            return types[i].packed;
    return false;
}
