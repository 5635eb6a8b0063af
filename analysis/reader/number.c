#include "analysis/reader/number.h"

#include <math.h>
#include <string.h>

static SyntaxNode integer(SyntaxKind kind, unsigned size, uint64_t bits)
{
    if (size < sizeof bits) {
        uint64_t top = UINT64_C(1) << (size * 8 - 1);
        bits &= top * 2 - 1;
        if (kind == NODE_INT)
            bits = (bits ^ top) - top;
    }
    return (SyntaxNode){.kind = kind, .size = (uint8_t)size, .settled = true, .bits = bits};
}

static double real_of(const SyntaxNode *number)
{
    if (number->kind != NODE_FLOAT)
        return number->kind == NODE_INT ? (double)(int64_t)number->bits : (double)number->bits;
    if (number->size == sizeof(float)) {
        float single = 0;
        memcpy(&single, &(uint32_t){(uint32_t)number->bits}, sizeof single);
        return single;
    }
    double real = 0;
    memcpy(&real, &number->bits, sizeof real);
    return real;
}

SyntaxNode number_from_real(double real, unsigned size)
{
    SyntaxNode number = {
        .kind = NODE_FLOAT, .size = size == sizeof(float) ? sizeof(float) : sizeof real, .settled = true};
    if (size == sizeof(float)) {
        uint32_t bits = 0;
        memcpy(&bits, &(float){(float)real}, sizeof bits);
        number.bits = bits;
    } else {
        memcpy(&number.bits, &real, sizeof real);
    }
    return number;
}

SyntaxNode number_convert(const SyntaxNode *number, SyntaxKind kind, unsigned size)
{
    /* No arithmetic where none is needed, so that a signalling NaN keeps its bits. */
    if (kind == NODE_FLOAT)
        return number->kind == kind && number->size == size ? *number : number_from_real(real_of(number), size);
    if (number->kind != NODE_FLOAT)
        return integer(kind, size, number->bits);
    double real = real_of(number);
    if (real >= 0 && real < 0x1p64)
        return integer(kind, size, (uint64_t)real);
    return integer(kind, size, real < 0 && real >= -0x1p63 ? (uint64_t)(int64_t)real : 0);
}

bool number_is_true(const SyntaxNode *number)
{
    return real_of(number) != 0;
}

static bool compare(const char *sign, bool less, bool equal, bool greater, SyntaxNode *result)
{
    static const char *const signs[] = {"<", "<=", "==", "!=", ">=", ">"};
    const bool answers[] = {less, less || equal, equal, !equal, greater || equal, greater};
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (strcmp(sign, signs[i]) == 0) {
            *result = integer(NODE_INT, sizeof(int), answers[i]);
            return true;
        }
    }
    return false;
}

static bool operate_on_one(const char *sign, const SyntaxNode *operand, SyntaxNode *result)
{
    if (strcmp(sign, "+") == 0)
        *result = *operand;
    else if (strcmp(sign, "!") == 0)
        *result = integer(NODE_INT, sizeof(int), !number_is_true(operand));
    else if (strcmp(sign, "~") == 0)
        *result = integer(operand->kind, operand->size, ~operand->bits);
    else if (strcmp(sign, "-") != 0)
        return false;
    else if (operand->kind == NODE_FLOAT)
        *result = number_from_real(-real_of(operand), operand->size);
    else
        *result = integer(operand->kind, operand->size, 0 - operand->bits);
    return true;
}

static bool operate_on_reals(const char *sign, double a, double b, unsigned size, SyntaxNode *result)
{
    static const char signs[] = "+-*/";
    const char *found = sign[1] ? NULL : strchr(signs, sign[0]);
    if (!found)
        return compare(sign, isless(a, b), a == b, isgreater(a, b), result);
    const double answers[] = {a + b, a - b, a * b, a / b};
    *result = number_from_real(answers[found - signs], size);
    return true;
}

static bool operate_on_integers(const char *sign, const SyntaxNode *left, uint64_t b, SyntaxNode *result)
{
    static const char signs[] = "+-*&|^";
    const char *found = sign[1] ? NULL : strchr(signs, sign[0]);
    uint64_t a = left->bits, bits = 0;
    bool is_signed = left->kind == NODE_INT;
    bool divisible = b != 0 && !(is_signed && (int64_t)b == -1);
    if (found) {
        const uint64_t answers[] = {a + b, a - b, a * b, a & b, a | b, a ^ b};
        bits = answers[found - signs];
    } else if (strcmp(sign, "/") == 0 && divisible) {
        bits = is_signed ? (uint64_t)((int64_t)a / (int64_t)b) : a / b;
    } else if (strcmp(sign, "%") == 0 && divisible) {
        bits = is_signed ? (uint64_t)((int64_t)a % (int64_t)b) : a % b;
    } else if (strcmp(sign, "<<") == 0 && b < 64) {
        bits = a << b;
    } else if (strcmp(sign, ">>") == 0 && b < 64) {
        bits = is_signed ? (uint64_t)((int64_t)a >> b) : a >> b;
    } else {
        bool less = is_signed ? (int64_t)a < (int64_t)b : a < b;
        return compare(sign, less, a == b, !less && a != b, result);
    }
    *result = integer(left->kind, left->size, bits);
    return true;
}

bool number_operate(const char *sign, const SyntaxNode *operands, uint32_t count, SyntaxNode *result)
{
    if (count == 1)
        return operate_on_one(sign, operands, result);
    if (count != 2)
        return false;
    const SyntaxNode *a = &operands[0], *b = &operands[1];
    if (a->kind != NODE_FLOAT && b->kind != NODE_FLOAT)
        return operate_on_integers(sign, a, b->bits, result);
    unsigned size = MAX(a->kind == NODE_FLOAT ? a->size : 0, b->kind == NODE_FLOAT ? b->size : 0);
    return operate_on_reals(sign, real_of(a), real_of(b), size, result);
}
