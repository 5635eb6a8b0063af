/* Arithmetic on what clang could not fold, because it passes through a parameter or a variable. */
#pragma once

#include "analysis/reader/syntax.h"

/* C's conversions and arithmetic, on numbers. */
SyntaxNode number_convert(const SyntaxNode *number, SyntaxKind kind, unsigned size);
SyntaxNode number_from_real(double real, unsigned size);
bool number_is_true(const SyntaxNode *number);
/* Returns false for an operator that it does not know, and where C leaves the result undefined. */
bool number_operate(const char *sign, const SyntaxNode *operands, uint32_t count, SyntaxNode *result);
