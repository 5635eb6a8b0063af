/* A three-way merge of texts, by lines. */
#pragma once

#include <stdbool.h>

/* Gives `base` with both the changes that led to `ours` and those that led to `theirs`. Where the two change the same
 * lines in different ways, ours is taken and *conflict is set. Input may have a byte-order mark and CRLF; the result
 * has neither. The caller frees it. */
char *merge_texts(const char *base, const char *ours, const char *theirs, bool *conflict);
