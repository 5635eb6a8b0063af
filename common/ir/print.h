/* Values and calls as C. Whatever bytes they hold, the text compiles, and reads back as the same values.
 * Independent of the locale; any thread. */
#pragma once

#include "common/ir/value.h"

enum { PRINT_COLUMNS = 120 };

/* One statement with its comment, ending in a newline; broken over lines where it would pass PRINT_COLUMNS. */
void print_call(GString *out, const Api *api, const Call *call, unsigned indent);
/* One expression on one line. `field` says whether a list stands in place or behind a pointer; it may be null. */
void print_value(GString *out, const Api *api, const Value *value, const Field *field);
/* A scalar: by name where it has one. `field` may be null. */
void print_number(GString *out, const Api *api, const Value *value, const Field *field);
void print_object(GString *out, const Object *object);
/* The shortest literal that reads back exactly; INFINITY and NAN; float_bits() or double_bits() for other NaNs. */
void print_float(GString *out, uint32_t bits);
void print_double(GString *out, uint64_t bits);
