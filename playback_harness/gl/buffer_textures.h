/* Stops the replay where a buffer texture begins at an offset that the program's driver took and this one refuses. The
 * texture would otherwise stay empty, with nothing said. A driver that takes every such offset pays nothing. */
#pragma once

/* Call when a context has first been made current. */
void harness_buffer_textures_check_alignment(void);
