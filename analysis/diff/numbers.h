/* Numbers, and rows of them such as vectors and matrices, as a change shows them. */
#pragma once

#include "analysis/diff/comparison.h"

/* As print_value(), but a float has no suffix. */
void numbers_print(GString *out, const Api *api, const Value *value, const Field *field);
/* Adds one detail for two rows of `count` numbers, if they differ. */
void numbers_compare(Comparison *comparison, Topic topic, const char *name, const Value *a, const Value *b,
                     uint32_t count);
