/* Finds which of a list of groups can all be dropped together, by bisection. */
#pragma once

#include "common/util/error.h"

typedef struct Bisection {
    size_t count; /* of choices */
    bool *best;   /* the choices of the smallest trial that has passed */
    /* Sets *passed; fails only if the search cannot go on. */
    bool (*try)(const bool *choices, bool *passed, void *user, GError **error);
    void *user;
    gint64 deadline; /* of g_get_monotonic_time(); after it, a list is tried whole and no further */
    bool exhausted;  /* some list was left before it had been taken apart */
} Bisection;

/* Each group is a GArray of size_t: the choices that are made together. With k groups that must stay among n, it takes
 * at most about 2k log(n/k) trials. */
bool search_drop(Bisection *search, const GPtrArray *groups, GError **error);
