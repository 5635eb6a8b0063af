/* The calls that check the driver for a version or an extension. */
#pragma once

#include "analysis/reduce/units.h"

/* The units, as size_t, that check for what only the gone ones needed. The caller unrefs it. */
GArray *checks_find_needless(const Units *units, const bool *gone);
