/* The file of --changes, whose format docs/replay.md gives.
 *
 * Nothing tells where a call wrote, since a shader may store anywhere and calls that are no events write too. So a
 * target is compared with its last copy, byte for byte as the driver gave it, and only what differs is decoded. */
#pragma once

#include "core/image.h"

void harness_changes_write(int event, const HarnessRawImage *target);
/* Closes the file, and makes it if no event has. */
void harness_changes_finish(void);
