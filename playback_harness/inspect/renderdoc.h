/* A way into RenderDoc. It tells frames apart by their presents, and a replay presents nothing, so the replay says
 * itself where its frame begins and ends. */
#pragma once

/* After setup(). If RenderDoc is in the process, draws the frame once as a capture, with nothing read back, and says
 * where the file is or why there is none. Otherwise it does nothing; it never loads RenderDoc. */
void harness_renderdoc_capture(void);
