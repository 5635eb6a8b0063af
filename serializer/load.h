/* Reads a spool into a zeroed Capture, and chooses its back end. The spool was written inside someone else's process,
 * so nothing in it is trusted. The caller finishes the capture, even after a failure. */
#pragma once

#include "serializer/capture.h"

/* The spool stays mapped until capture_finish(). */
bool load_spool(Capture *capture, const char *spool_path, GError **error);
/* The same from memory, aligned to 8 bytes, that outlives the capture. */
bool load_bytes(Capture *capture, const uint8_t *bytes, size_t size, GError **error);
