/* The templates and harness files that are built into frame2c. Any thread. */
#pragma once

#include "common/util/embedded.h"

/* Each is named by a template's path in templates/, or by a harness file's path in a project. */
extern const EmbeddedFile embedded_files[];

typedef struct TemplateWord {
    const char *key, *value; /* "@name@", and what takes its place */
} TemplateWord;

/* Appends templates/NAME.in, which must exist, with each key replaced by its value. The words end with a null key. */
void template_expand(GString *out, const char *name, const TemplateWord *words);
