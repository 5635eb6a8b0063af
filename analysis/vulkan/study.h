/* Vulkan as the diff needs it: which bytes each draw reads, through its pipeline and descriptors, once it is submitted.
 * common/vulkan/analysis.rules says which step a command takes. */
#pragma once

#include "analysis/diff/reading.h"

void vulkan_study(Reading *reading);
