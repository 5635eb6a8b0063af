/* Generated commands need more room for preprocessing than the driver's, at a coarser alignment, in video memory. The
 * driver is given the last part of it. */
#pragma once

#include "tests/vulkan/strict/base.h"

extern const Entry generated_entries[];
