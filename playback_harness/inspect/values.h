/* --values: the exact texels of every image that events write or sample, as each event finds and leaves them.
 * docs/replay.md gives the format.
 *
 * An image is read whole when it is first met and after something has disturbed it. After a draw only the bounds of its
 * primitives are read, so the cost follows the pixels that the frame touches. */
#pragma once

/* Needs the survey and the meshes' bounds. */
void harness_values_run(void);
