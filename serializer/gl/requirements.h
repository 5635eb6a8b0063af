/* Makes the replay name what a driver lacks before it draws: each context begins by requiring the versions or
 * extensions of the commands and shaders that it uses. */
#pragma once

#include "serializer/gl/contexts.h"

/* Adds require() to calls that are pruned. */
void requirements_add(const GlLowering *gl);
