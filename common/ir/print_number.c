/* Scalars as C: enumerants and flags by name, floats in their shortest exact form. */
#include "common/ir/print.h"

#include <float.h>
#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SMALL_NUMBER = 256, LONGEST_PLAIN = 9 };

static locale_t c_locale(void)
{
    static gsize locale;
    if (g_once_init_enter(&locale))
        g_once_init_leave(&locale, (gsize)newlocale(LC_ALL_MASK, "C", NULL));
    return (locale_t)locale; // NOLINT(performance-no-int-to-ptr)
}

static bool reads_back(const char *text, double number, bool single)
{
    return single ? strtof(text, NULL) == (float)number : strtod(text, NULL) == number;
}

static void print_finite(GString *out, double number, bool single)
{
    /* %g drops trailing zeros, so the digits that every normal number keeps are a fair first try. */
    bool normal = single ? isnormal((float)number) : isnormal(number);
    int digits = !normal ? 1 : single ? FLT_DIG : DBL_DIG;
    char text[40];
    locale_t previous = uselocale(c_locale());
    do
        (void)snprintf(text, sizeof text, "%.*g", digits++, number);
    while (!reads_back(text, number, single));
    const char *exponent = strstr(text, "e+");
    if (exponent && strtol(exponent + 1, NULL, 10) < LONGEST_PLAIN)
        (void)snprintf(text, sizeof text, "%.0f", strtod(text, NULL));
    uselocale(previous);
    g_string_append(out, text);
    g_string_append(out, strpbrk(text, ".e") ? "" : ".0");
    g_string_append(out, single ? "f" : "");
}

void print_float(GString *out, uint32_t bits)
{
    float number;
    memcpy(&number, &bits, sizeof number);
    if (isfinite(number))
        print_finite(out, number, true);
    else if (isinf(number))
        g_string_append(out, number < 0 ? "-INFINITY" : "INFINITY");
    else if (bits == 0x7fc00000)
        g_string_append(out, "NAN");
    else
        g_string_append_printf(out, "float_bits(0x%08" PRIX32 ")", bits);
}

void print_double(GString *out, uint64_t bits)
{
    double number;
    memcpy(&number, &bits, sizeof number);
    if (isfinite(number))
        print_finite(out, number, false);
    else if (isinf(number))
        g_string_append(out, number < 0 ? "-INFINITY" : "INFINITY");
    else if (bits == UINT64_C(0x7ff8000000000000))
        g_string_append(out, "NAN");
    else
        g_string_append_printf(out, "double_bits(0x%016" PRIX64 ")", bits);
}

static const char *name_in(const Type *type, uint64_t bits)
{
    const char *name = model_constant_name(type->constants, type->constant_count, bits);
    if (!name && type->size == sizeof(int32_t) && type->kind == KIND_ENUM)
        name = model_constant_name(type->constants, type->constant_count, (uint64_t)(int64_t)(int32_t)bits);
    return name;
}

static void print_unsigned(GString *out, uint64_t bits, bool hexadecimal)
{
    if (bits == UINT64_MAX)
        g_string_append(out, "UINT64_MAX");
    else if (bits > INT64_MAX || bits == UINT32_MAX || (hexadecimal && bits > 9))
        g_string_append_printf(out, "0x%" PRIX64, bits);
    else
        g_string_append_printf(out, "%" PRIu64, bits);
}

static void print_signed(GString *out, int64_t number)
{
    if (number == INT64_MIN)
        g_string_append(out, "INT64_MIN");
    else
        g_string_append_printf(out, "%" PRId64, number);
}

/* Whether the type's names are a numbered series, such as the texture units, which goes on past the last name. */
static bool continues_series(const Type *type, uint64_t bits)
{
    if (type->constant_count < 2)
        return false;
    const Constant *first = type->constants, *last = first + type->constant_count - 1;
    return g_str_has_suffix(first->name, "0") && strncmp(first->name, last->name, strlen(first->name) - 1) == 0 &&
           bits > last->value && bits - first->value < SMALL_NUMBER;
}

static void print_enumerant(GString *out, const Api *api, const Type *type, uint64_t bits)
{
    const char *name = model_constant_name(api->constants, api->constant_count, bits);
    if (continues_series(type, bits))
        g_string_append_printf(out, "%s + %" PRIu64, type->constants->name, bits - type->constants->value);
    else if (name)
        g_string_append(out, name);
    else
        print_unsigned(out, bits, bits >= SMALL_NUMBER);
}

static void print_flags(GString *out, const Type *type, uint64_t bits)
{
    const char *separator = "";
    for (uint64_t bit = 1; bit && bit <= bits; bit <<= 1) {
        const char *name = bits & bit ? name_in(type, bit) : NULL;
        if (name) {
            g_string_append(g_string_append(out, separator), name);
            separator = " | ";
            bits &= ~bit;
        }
    }
    if (bits || !*separator)
        print_unsigned(g_string_append(out, separator), bits, true);
}

/* A float that has names stands for an enumerant, as in glTexParameterf. */
static const char *name_of_float(const Value *value)
{
    double number = value_real(value);
    bool whole = number >= 1 && number < INT32_MAX && number == floor(number);
    return whole ? name_in(value->type, (uint64_t)number) : NULL;
}

void print_number(GString *out, const Api *api, const Value *value, const Field *field)
{
    const Type *type = value->type;
    uint64_t bits = value->bits;
    const char *name = !type->constant_count      ? NULL
                       : type->kind == KIND_FLOAT ? name_of_float(value)
                                                  : name_in(type, bits);
    if (name)
        g_string_append(out, name);
    else if (type->kind == KIND_FLOAT && type->size == sizeof(float))
        print_float(out, (uint32_t)bits);
    else if (type->kind == KIND_FLOAT)
        print_double(out, bits);
    else if (type->kind == KIND_ENUM)
        print_enumerant(out, api, type, bits);
    else if (type->kind == KIND_FLAGS)
        print_flags(out, type, bits);
    else if (type->kind == KIND_BOOL && bits <= 1)
        g_string_append(out, bits ? "true" : "false");
    else if (type->kind == KIND_OPAQUE || (type->kind == KIND_HANDLE && type->size == sizeof(void *) && !bits))
        g_string_append(out, "NULL");
    else if (type->kind == KIND_HANDLE && type->size == sizeof(void *))
        g_string_append_printf(out, "(%s)0x%" PRIX64, type->name, bits);
    else if (type->kind == KIND_INT || type->kind == KIND_HANDLE)
        print_signed(out, type->kind == KIND_INT ? (int64_t)bits : (int32_t)bits);
    else
        print_unsigned(out, bits, field && strcasestr(field->name, "mask"));
}
