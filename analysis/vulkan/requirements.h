/* What each require_extension() is there for. */
#pragma once

#include "analysis/tracking/cuts.h"

/* Whether the call is a require_extension(), and one of these uses is a command that only its extensions provide. */
bool vulkan_requirements_is_needed(const Call *call, const DriverUses *uses);
