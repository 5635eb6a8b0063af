/* The Handlers of commands that no module follows. */
#pragma once

#include "capture/vulkan/base/dispatch.h"

/* Warns that the call is left out, in a captured frame. */
Handler fallback_unsupported;
/* For a command that no rule speaks of. What it did may matter to any later frame, so each of those is warned. */
Handler fallback_unknown;
