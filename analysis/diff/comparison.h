/* A diff while it is being made: its two inputs, and the changes so far. A stage adds details, and then makes a change
 * of them. Changes that --ignore names are counted and dropped here. One thread. */
#pragma once

#include "analysis/diff/input.h"
#include "analysis/diff/result.h"

typedef struct Comparison {
    Diff *diff;
    Arena *arena; /* the diff's */
    DiffInput sides[SIDES];
    Ignored ignored;
    GArray *details;  /* Detail: of the change that is being made */
    GHashTable *said; /* the hashes that comparison_first_time() has been given */
    size_t unseen;    /* differences in initial state that nothing reads */
} Comparison;

void comparison_add_detail(Comparison *comparison, Detail detail);
/* Completes the change with the details that were added, and adds it. Does nothing if there are none. */
void comparison_add_changed(Comparison *comparison, Change change);
/* Adds a change that is complete. */
void comparison_add_change(Comparison *comparison, const Change *change);
/* Whether this is the first time that the hash is given: for what is to be reported only once. */
bool comparison_first_time(Comparison *comparison, uint64_t hash);

/* The text that these return is printable, and lasts as long as the diff. Null gives null, or a zeroed ChangeSite. */
const char *comparison_text(Comparison *comparison, const char *format, ...) G_GNUC_PRINTF(2, 3);
const char *comparison_object_name(Comparison *comparison, const Object *object);
ChangeSite comparison_site(Comparison *comparison, const Item *item);
