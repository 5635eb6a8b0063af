/* Acceleration structures and their scratch are larger than the driver's, and scratch is more strictly aligned. A build
 * that was sized for the driver draws a complaint. */
#pragma once

#include "tests/vulkan/strict/base.h"

enum { STRUCTURES_SCRATCH_ALIGNMENT = 256 };

extern const Entry structures_entries[];
