/* A shader as lines of tokens, so that its layout and comments do not count. The text of a SPIR-V module is the
 * assembly beside it, which counts as much as the module does, since the build uses it once it is edited. Any thread.
 */
#pragma once

#include "analysis/project/project.h"

typedef struct ShaderText {
    char *file; /* that holds the text, relative to the project */
    GStrv lines;
    GArray *numbers; /* guint: the index of each line that holds more than space and comments */
    GArray *keys;    /* uint64_t: a hash of each of those lines */
    uint64_t hash;   /* of the whole shader */
} ShaderText;

/* `bytes` are the asset's; null counts as empty. */
void shader_text_init(ShaderText *text, const Project *project, const Asset *asset, GBytes *bytes);
void shader_text_finish(ShaderText *text);
/* The `hash` alone. */
uint64_t shader_text_hash(const Project *project, const Asset *asset, GBytes *bytes);
