/* The effects of OpenGL's calls, from the tracker. */
#pragma once

#include "analysis/tracking/effects.h"

void gl_effects_find(Effects *effects);
