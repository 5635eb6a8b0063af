/* The texels that a report holds, from the replay's --values (docs/replay.md), kept within what a page can hold. */
#pragma once

#include "analysis/events/outline.h"

/* Runs the replay, and adds `images`, `targets`, `copies` and `meshes` to the page's data. That already has `resources`
 * and `draws`, which say what is sampled. */
bool images_gather(cJSON *data, FrameOutline *outline, GError **error);
