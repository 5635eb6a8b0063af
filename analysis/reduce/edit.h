/* Edits of a project's source as text, so that what stays keeps its layout and comments. */
#pragma once

#include "analysis/reduce/units.h"

/* Maps the name of each file, from the project's root, to its GString. */
typedef GHashTable Texts;

Texts *edit_new_texts(void);
/* Puts before each unit a switch that the replay reads from a file of a byte for each: not 0 leaves it out. Lines keep
 * their numbers. */
Texts *edit_add_switches(Texts *texts, const Units *units, const char *switches);
/* Takes out the units that are gone, each with the comment above it. */
Texts *edit_cut(Texts *texts, const Units *units, const bool *gone);
/* The set of their string literals, without quotes. The caller unrefs it. */
GHashTable *edit_literals(Texts *texts);

typedef struct TextSpan {
    size_t begin, end;
} TextSpan;

/* The text less these statements or declarations. `spans` are in order; one that lies within an earlier one is passed
 * over. */
GString *edit_without(const GString *text, const GArray *spans);
