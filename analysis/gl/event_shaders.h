/* The Analyzer's `find_shaders` for OpenGL: programs, program pipelines and assembly programs. */
#pragma once

#include "analysis/tracking/event_shaders.h"

void gl_event_shaders_find(const Source *source, EventShaderVisitor *visit, void *user);
