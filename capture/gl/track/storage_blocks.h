/* Which of a shader's storage blocks are declared `readonly`, which OpenGL cannot be asked. The source is read without
 * the preprocessor, so a block may be missed, but is never taken for read-only when it is not. */
#pragma once

#include <stdbool.h>

/* A summary of the source, to be freed; or null, if no block is read-only. */
char *gl_storage_blocks_find(const char *source);
/* `blocks` is such a summary, and `name` a block's, with any index. */
bool gl_storage_blocks_is_readonly(const char *blocks, const char *name);
