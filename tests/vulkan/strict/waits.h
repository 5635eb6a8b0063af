/* The host's waits for fences, semaphores, events and queries. A poll lets the work run, and says that it is not done.
 */
#pragma once

#include "tests/vulkan/strict/base.h"

extern const Entry waits_entries[];
