/* Render passes and dynamic rendering, as uses of their attachments. */
#pragma once

#include "tests/vulkan/strict/base.h"

extern const Entry passes_entries[];
