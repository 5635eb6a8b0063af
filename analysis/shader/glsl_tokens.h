/* As much of GLSL's preprocessor as the declaration of a block needs: macros with no parameters, and conditions on
 * those. Where the answer belongs to the driver, as with an extension's macro, the tokens say that they are uncertain.
 */
#pragma once

#include "common/ir/value.h"

typedef struct GlslToken {
    const char *text;
    bool uncertain; /* the compiler may not see it */
} GlslToken;

/* GlslToken: the shader's, then those of its macros with parameters, then one whose text is empty. The caller unrefs
 * it. */
GArray *glsl_tokens_read(Arena *arena, const char *text, size_t size);
/* Reads an integer expression, and steps past it. `constants` maps a name to its value plus one; with none, as in a
 * directive, every name is 0. Returns false if the value is not known. */
bool glsl_tokens_evaluate(const GlslToken **at, GHashTable *constants, int64_t *value);
