/* The statements of a project that can be cut, and what goes with them. */
#pragma once

#include "analysis/api/analyzer.h"

enum { BLOB_PIECES = 32 };

/* A statement of the source, however many times it runs. */
typedef struct Unit {
    Place place;
    const Statement *statement; /* its first run */
    bool fixed;                 /* a declaration or the like, which no `if` can stand before */
    bool in_reset;
    int container;    /* the loop or `if` around it, or -1 */
    GPtrArray *names; /* Object: all that it names */
    GPtrArray *made;  /* Object: those that it makes or destroys */
    GPtrArray *blobs; /* Asset */
} Unit;

typedef struct Units {
    const Source *source;
    GArray *list;             /* Unit */
    uint32_t *of[PART_COUNT]; /* the unit of each statement */
    const Object **owners[PART_COUNT];
} Units;

/* A trial is a flag for each thing that may go: units, then objects that may be swept away once nothing needs them,
 * then the pieces of each asset that may be zeros, then the calls that the API's analyzer finds idle. */
typedef bool Choice;

static inline size_t choice_of_object(const Units *units, size_t object)
{
    return units->list->len + object;
}

static inline size_t choice_of_piece(const Units *units, size_t asset, size_t piece)
{
    return choice_of_object(units, units->source->objects->len) + asset * BLOB_PIECES + piece;
}

static inline size_t choice_of_idle(const Units *units)
{
    return choice_of_piece(units, units->source->project->assets->len, 0);
}

static inline size_t choice_count(const Units *units)
{
    return choice_of_idle(units) + 1;
}

static inline Unit *units_at(const Units *units, size_t index)
{
    return &g_array_index(units->list, Unit, index);
}

/* `texts` maps each file of src/ to its GString. */
void units_init(Units *units, const Source *source, GHashTable *texts);
/* Accepts a zeroed Units. */
void units_finish(Units *units);

/* A CutHint for each statement of the part, given which units are gone. The caller unrefs it. */
GArray *units_find_cuts(const Units *units, Part part, const bool *gone);
/* For each unit, whether it is gone: cut, or swept away. The caller frees it. */
bool *units_sweep(const Units *units, const Choice *choices);
