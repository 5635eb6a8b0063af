/* Objects are reported by the names that src/ gives them. The replay reads those from its own symbol table, so there
 * is no list to keep in step with hand edits. */
#pragma once

#include <stddef.h>

/* The variable of src/ that lies there, or null. */
const char *harness_variables_at(const void *address);
/* Where the variable of this name lies, or null. */
void *harness_variables_named(const char *name);
/* The variable of src/ whose name has this prefix and that begins with this handle; null unless there is just one.
 * All calls with one prefix give the same size. */
const char *harness_variables_holding(const char *prefix, const void *handle, size_t size);
