/* The sizes and formats of OpenGL's textures, renderbuffers, buffers and windows. */
#pragma once

#include "analysis/reader/source.h"
#include "analysis/tracking/resource.h"

/* `resources` is zeroed, and indexed by Object.index. */
void gl_resources_find(const Source *source, ResourceSummary *resources);
