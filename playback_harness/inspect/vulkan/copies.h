/* The commands that name the images that they write: copies, blits, resolves and clears. As events they give their
 * regions to targets.h; the host's and the harness's own only disturb their images. */
#pragma once

/* Intercepts the commands that it follows. Call once, before the instance is made. */
void copies_track(void);
