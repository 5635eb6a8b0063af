/* Barriers, copies and clears, as uses of resources. */
#pragma once

#include "tests/vulkan/strict/base.h"

extern const Entry commands_entries[];
