/* What each require() is there for. It names extensions, of which any will do, or else a version. */
#pragma once

#include "analysis/tracking/cuts.h"

/* Whether the call is a require(), and one of these uses needs what it names. */
bool gl_requirements_is_needed(const Call *call, const DriverUses *uses);
