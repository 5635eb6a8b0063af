/* Makes the replay name what a driver lacks before it draws: each context begins by requiring the versions or
 * extensions of the commands, shaders and compressed formats that it uses, and the limits that it comes near. */
#pragma once

#include "serializer/gl/contexts.h"

/* Adds require() and require_limit() to calls that are pruned. */
void requirements_add(const GlLowering *gl);
