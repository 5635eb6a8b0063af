#pragma once

#include "serializer/plan.h"

/* Writes the files that come from templates: meson.build, README.md and harness/. `shaders` is Meson text. */
bool scaffold_write(const Plan *plan, const char *shaders, const char *folder, GError **error);
/* Appends templates/NAME.in, with each key of `words` replaced by its value. They end with a null key. */
void scaffold_expand(GString *out, const char *name, const TextPair *words);
