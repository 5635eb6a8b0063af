/* Which shaders each event runs, as an API's folder finds them from the calls alone. */
#pragma once

#include "analysis/reader/source.h"

/* Is called in the order of the events, and within one in the order of the stages or of their creation. A shader may
 * be given twice. One whose text stands in the C has no Asset, and is left out. Only OpenGL names the stage. */
typedef void EventShaderVisitor(const Statement *event, const char *stage, const Asset *shader, void *user);
