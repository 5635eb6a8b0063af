#include "inspect/gl/items.h"

#include "core/files.h"
#include "core/options.h"
#include "inspect/history.h"
#include "os/table.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

/* clang-format off */
#define NAMED(value) {value, #value}

static const struct {
    GLenum value;
    const char *name;
} WORDS[] = {
    NAMED(GL_ZERO), NAMED(GL_ONE), NAMED(GL_SRC_COLOR), NAMED(GL_ONE_MINUS_SRC_COLOR), NAMED(GL_SRC_ALPHA),
    NAMED(GL_ONE_MINUS_SRC_ALPHA), NAMED(GL_DST_ALPHA), NAMED(GL_ONE_MINUS_DST_ALPHA), NAMED(GL_DST_COLOR),
    NAMED(GL_ONE_MINUS_DST_COLOR), NAMED(GL_SRC_ALPHA_SATURATE), NAMED(GL_CONSTANT_COLOR),
    NAMED(GL_ONE_MINUS_CONSTANT_COLOR), NAMED(GL_CONSTANT_ALPHA), NAMED(GL_ONE_MINUS_CONSTANT_ALPHA),
    NAMED(GL_SRC1_COLOR), NAMED(GL_ONE_MINUS_SRC1_COLOR), NAMED(GL_SRC1_ALPHA), NAMED(GL_ONE_MINUS_SRC1_ALPHA),
    NAMED(GL_FUNC_ADD), NAMED(GL_FUNC_SUBTRACT), NAMED(GL_FUNC_REVERSE_SUBTRACT), NAMED(GL_MIN), NAMED(GL_MAX),
    NAMED(GL_MULTIPLY), NAMED(GL_SCREEN), NAMED(GL_OVERLAY), NAMED(GL_DARKEN), NAMED(GL_LIGHTEN), NAMED(GL_COLORDODGE),
    NAMED(GL_COLORBURN), NAMED(GL_HARDLIGHT), NAMED(GL_SOFTLIGHT), NAMED(GL_DIFFERENCE), NAMED(GL_EXCLUSION),
    NAMED(GL_HSL_HUE), NAMED(GL_HSL_SATURATION), NAMED(GL_HSL_COLOR), NAMED(GL_HSL_LUMINOSITY),
    NAMED(GL_NEVER), NAMED(GL_LESS), NAMED(GL_EQUAL), NAMED(GL_LEQUAL), NAMED(GL_GREATER), NAMED(GL_NOTEQUAL),
    NAMED(GL_GEQUAL), NAMED(GL_ALWAYS), NAMED(GL_FRONT), NAMED(GL_BACK), NAMED(GL_FRONT_AND_BACK), NAMED(GL_CW),
    NAMED(GL_CCW), NAMED(GL_POINT), NAMED(GL_LINE), NAMED(GL_FILL), NAMED(GL_FLAT), NAMED(GL_SMOOTH),
    NAMED(GL_KEEP), NAMED(GL_REPLACE), NAMED(GL_INCR), NAMED(GL_DECR), NAMED(GL_INVERT), NAMED(GL_INCR_WRAP),
    NAMED(GL_DECR_WRAP), NAMED(GL_MODULATE), NAMED(GL_DECAL), NAMED(GL_BLEND), NAMED(GL_ADD), NAMED(GL_COMBINE),
    NAMED(GL_LINEAR), NAMED(GL_EXP), NAMED(GL_EXP2),
    NAMED(GL_CLEAR), NAMED(GL_AND), NAMED(GL_AND_REVERSE), NAMED(GL_COPY), NAMED(GL_AND_INVERTED), NAMED(GL_NOOP),
    NAMED(GL_XOR), NAMED(GL_OR), NAMED(GL_NOR), NAMED(GL_EQUIV), NAMED(GL_OR_REVERSE), NAMED(GL_COPY_INVERTED),
    NAMED(GL_OR_INVERTED), NAMED(GL_NAND), NAMED(GL_SET),
    NAMED(GL_BYTE), NAMED(GL_UNSIGNED_BYTE), NAMED(GL_SHORT), NAMED(GL_UNSIGNED_SHORT), NAMED(GL_INT),
    NAMED(GL_UNSIGNED_INT), NAMED(GL_FLOAT), NAMED(GL_HALF_FLOAT), NAMED(GL_HALF_FLOAT_OES), NAMED(GL_DOUBLE),
    NAMED(GL_FIXED), NAMED(GL_INT_2_10_10_10_REV), NAMED(GL_UNSIGNED_INT_2_10_10_10_REV),
    NAMED(GL_UNSIGNED_INT_10F_11F_11F_REV), NAMED(GL_INT64_ARB), NAMED(GL_UNSIGNED_INT64_ARB),
};
/* clang-format on */

#undef NAMED

static const struct {
    char kind;
    int size, columns;
    GLenum by_rows[4];
} SHAPES[] = {
    {'f', 4, 1, {GL_FLOAT, GL_FLOAT_VEC2, GL_FLOAT_VEC3, GL_FLOAT_VEC4}},
    {'f', 4, 4, {0, GL_FLOAT_MAT4x2, GL_FLOAT_MAT4x3, GL_FLOAT_MAT4}},
    {'f', 4, 3, {0, GL_FLOAT_MAT3x2, GL_FLOAT_MAT3, GL_FLOAT_MAT3x4}},
    {'f', 4, 2, {0, GL_FLOAT_MAT2, GL_FLOAT_MAT2x3, GL_FLOAT_MAT2x4}},
    {'i', 4, 1, {GL_INT, GL_INT_VEC2, GL_INT_VEC3, GL_INT_VEC4}},
    {'u', 4, 1, {GL_UNSIGNED_INT, GL_UNSIGNED_INT_VEC2, GL_UNSIGNED_INT_VEC3, GL_UNSIGNED_INT_VEC4}},
    {'b', 4, 1, {GL_BOOL, GL_BOOL_VEC2, GL_BOOL_VEC3, GL_BOOL_VEC4}},
    {'f', 8, 1, {GL_DOUBLE, GL_DOUBLE_VEC2, GL_DOUBLE_VEC3, GL_DOUBLE_VEC4}},
    {'f', 8, 4, {0, GL_DOUBLE_MAT4x2, GL_DOUBLE_MAT4x3, GL_DOUBLE_MAT4}},
    {'f', 8, 3, {0, GL_DOUBLE_MAT3x2, GL_DOUBLE_MAT3, GL_DOUBLE_MAT3x4}},
    {'f', 8, 2, {0, GL_DOUBLE_MAT2, GL_DOUBLE_MAT2x3, GL_DOUBLE_MAT2x4}},
    {'i', 8, 1, {GL_INT64_ARB, GL_INT64_VEC2_ARB, GL_INT64_VEC3_ARB, GL_INT64_VEC4_ARB}},
    {'u',
     8,
     1,
     {GL_UNSIGNED_INT64_ARB, GL_UNSIGNED_INT64_VEC2_ARB, GL_UNSIGNED_INT64_VEC3_ARB, GL_UNSIGNED_INT64_VEC4_ARB}},
};

static struct {
    FILE *file;
    HarnessTable numbers; /* by a hash of the item: its number, from 1 */
    uint32_t count, *of_event;
    size_t of_event_count;
} written_items;

void harness_items_open(void)
{
    if (harness_options.draws)
        written_items.file = harness_files_create(harness_options.draws);
}

void harness_items_flush(void)
{
    if (written_items.file && (fflush(written_items.file) || ferror(written_items.file)))
        harness_files_close(written_items.file, harness_options.draws);
}

static uint64_t hash_of_item(uint64_t hash, const uint8_t *bytes, size_t size)
{
    for (size_t at = 0; at < size; at += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, bytes + at, size - at < sizeof word ? size - at : sizeof word);
        hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
        hash = (hash ^ hash >> 32) * UINT64_C(0xbf58476d1ce4e5b9);
        hash ^= hash >> 29;
    }
    return hash + size;
}

void harness_items_add(const void *bytes, size_t size, const char *format, ...)
{
    if (!written_items.file)
        return;
    static char *text;
    static size_t room;
    size_t length;
    for (;; text = harness_resize(text, room = 2 * length + 256)) {
        va_list arguments;
        va_start(arguments, format);
        length = (size_t)vsnprintf(text, room, format, arguments);
        va_end(arguments);
        if (length < room)
            break;
    }
    uint64_t hash = hash_of_item(hash_of_item(0, (const uint8_t *)text, length), bytes, size);
    uint32_t *number = harness_table_get(&written_items.numbers, &hash, sizeof hash, sizeof *number);
    if (!*number) {
        *number = ++written_items.count;
        fwrite((uint32_t[]){(uint32_t)length, (uint32_t)size}, sizeof(uint32_t), 2, written_items.file);
        fputs(text, written_items.file);
        fwrite(size ? bytes : "", 1, size, written_items.file);
    }
    if (written_items.of_event_count % 256 == 0)
        written_items.of_event =
            harness_resize(written_items.of_event, (written_items.of_event_count + 256) * sizeof *number);
    written_items.of_event[written_items.of_event_count++] = *number - 1;
}

void harness_items_end_event(int event)
{
    harness_items_add(written_items.of_event, written_items.of_event_count * sizeof(uint32_t), "event\t%d", event);
    written_items.of_event_count = 0;
}

void harness_items_state(const char *key, const char *value)
{
    if (written_items.file)
        harness_items_add(NULL, 0, "state\t%s\t%s", key, value);
    else
        harness_history_take_state(key, "%s", value);
}

HarnessShape harness_items_shape(GLenum type)
{
    for (size_t i = 0; type && i < COUNT_OF(SHAPES); i++)
        for (int row = 0; row < 4; row++)
            if (SHAPES[i].by_rows[row] == type)
                return (HarnessShape){SHAPES[i].kind, SHAPES[i].size, row + 1, SHAPES[i].columns};
    return (HarnessShape){0};
}

const char *harness_items_word(GLint value)
{
    static char number[16];
    for (size_t i = 0; i < COUNT_OF(WORDS); i++)
        if (WORDS[i].value == (GLenum)value)
            return WORDS[i].name;
    snprintf(number, sizeof number, "0x%04x", (unsigned)value);
    return number;
}

bool harness_items_has_version(int desktop, int embedded)
{
    return epoxy_gl_version() >= (epoxy_is_desktop_gl() ? desktop : embedded);
}
