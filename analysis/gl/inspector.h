/* The parts of gl_inspector that have files of their own. */
#pragma once

#include "analysis/api/inspector.h"

void gl_advise(const Source *source, Part part, Advice *advice);
bool gl_checks_for(const Call *call, const Uses *uses);
