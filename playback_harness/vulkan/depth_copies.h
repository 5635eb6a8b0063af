/* Converts the texels of copies between a buffer and an image whose depth format has a stand-in (depth_formats.h), so
 * that buffers hold what the program's did. A shader does that, between two copies of the harness's own. */
#pragma once

/* Intercepts the commands that it follows. Call once, before the instance is made. */
void depth_copies_track(void);
