/* Says which of a driver's extensions, versions and features a captured program is not offered, and why. */
#pragma once

#include "common/model/model.h"

#include <glib.h>

/* The sorted names that each reason hides. Free it with g_tree_unref(). */
GTree *withheld_new(void);
/* These two ignore a repeat. The second adds an extension or a version unless it is offered. Names are copied. */
void withheld_add(GTree *hidden, const char *name, const char *reason);
void withheld_check(GTree *hidden, const Api *api, const char *name);
/* Appends a new line for each reason. */
void withheld_describe(GTree *hidden, GString *text);
