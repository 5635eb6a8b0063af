/* Surfaces as the targets of inspect/targets.h, and the reading of those and of buffers. */
#pragma once

#include "gl/pixels.h"
#include "inspect/targets.h"

/* False if the image is not there. */
bool harness_looks_target(const HarnessSurface *surface, HarnessTarget *target);
