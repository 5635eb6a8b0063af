/* One page that holds a whole frame: its events, what each costs, and what each did to its target. */
#pragma once

#include "analysis/events/outline.h"

/* Builds and runs the project, and replaces the file whole or leaves it as it was. */
bool report_write(FrameOutline *outline, const char *path, GError **error);
