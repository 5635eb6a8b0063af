/* Evaluated nodes as the model's values: C's rules for initializers, applied to the model's types. */
#pragma once

#include "analysis/reader/interpreter.h"

/* Whether the harness's function of this name stands for a value: blob(), scratch() and their kin. */
bool typing_is_helper(const char *name);
/* The result goes to `result`, which may be null. Arguments that are not known are mixed into `unread`. */
Call *typing_call(Interpreter *interpreter, const SyntaxNode *call, MemoryCell *result, uint64_t *unread);
