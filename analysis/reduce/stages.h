/* What reduce tries to drop, and in what order. */
#pragma once

#include "analysis/reduce/search.h"
#include "analysis/reduce/trial.h"

/* Leaves the best choices in search->best, also when it fails. */
bool stages_run(Trial *trial, Bisection *search, unsigned budget_s, GError **error);
