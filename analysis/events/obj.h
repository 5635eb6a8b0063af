/* One draw's geometry as a Wavefront OBJ file. docs/draws.md says what the file holds. */
#pragma once

#include "analysis/tracking/draw_data.h"

/* `data` is the answer about one event, with its mesh. For transformed positions the replay is run again. */
bool obj_write(const DrawData *data, const char *path, bool transformed, GError **error);
